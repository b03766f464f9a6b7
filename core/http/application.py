"""One ASGI application out of the hot routes, the static files and Django."""

from collections.abc import Awaitable, Callable, Iterable

from django.conf import settings
from servestatic import ServeStaticASGI

from core import redis
from core.db import postgres
from core.hot import Receive, Route, Router, Scope, Send
from core.http.guard import RequestGuard
from core.internals.django.staticfiles import list_static_folders

Closer = Callable[[], Awaitable[None]]

_closers: list[Closer] = [postgres.close, redis.close]


def on_shutdown(closer: Closer) -> Closer:
    """Await this when the server stops, before the pools close."""
    _closers.insert(0, closer)
    return closer


class Application:
    def __init__(self, routes: Iterable[Route]) -> None:
        # Files are served from where they are installed, so nothing has to be collected.
        static = ServeStaticASGI(RequestGuard(), autorefresh=settings.DEBUG, max_age=600)
        for folder in reversed(list_static_folders()):  # The last added wins.
            static.add_files(folder, prefix="/static/")
        self.router = Router(routes, otherwise=static)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            await self.router(scope, receive, send)
            return
        await receive()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        for closer in _closers:
            await closer()
        await send({"type": "lifespan.shutdown.complete"})
