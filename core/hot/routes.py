"""Matching a request to a hot route, or handing it on."""

import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from django.conf import settings

from core.hot.request import Request
from core.hot.response import Response, refusal_response
from core.hot.types import App, Receive, Scope, Send
from core.http.schema import Operation
from core.outages import OUTAGES, refuse_outage
from core.refusals import Refusal

Handler = Callable[..., Awaitable[Response]]

SOCKET = "WEBSOCKET"
_PREFLIGHT = Response(
    status=204,
    headers={
        "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
        "Access-Control-Allow-Headers": "Authorization, Content-Type, Idempotency-Key",
        "Access-Control-Max-Age": "86400",
    },
)


@dataclass(frozen=True, slots=True)
class Route:
    """In `path`, `{name}` stands for one segment and `{name...}` for the rest of the path."""

    method: str
    path: str
    app: App
    schema: Operation | None = None


def get(path: str, handler: Handler, schema: Operation | None = None) -> Route:
    return Route("GET", path, _serve(handler), schema)


def post(path: str, handler: Handler, schema: Operation | None = None) -> Route:
    return Route("POST", path, _serve(handler), schema)


def mount(method: str, path: str, app: App, schema: Operation | None = None) -> Route:
    """An ASGI app, which finds the path's values in `scope["url_route"]["kwargs"]`.

    It may raise a refusal until it starts its answer.
    """
    return Route(method, path, app, schema)


def socket(path: str, app: App, schema: Operation | None = None) -> Route:
    return Route(SOCKET, path, app, schema)


class Router:
    def __init__(self, routes: Iterable[Route], otherwise: App) -> None:
        self.otherwise = otherwise
        self.prefix = settings.URL_PREFIX
        self.fixed: dict[tuple[str, str], App] = {}
        self.patterns: dict[str, list[tuple[re.Pattern[str], App]]] = {}
        for route in routes:
            for method in ["GET", "HEAD"] if route.method == "GET" else [route.method]:
                if "{" in route.path:
                    self.patterns.setdefault(method, []).append((_compile(route.path), route.app))
                else:
                    self.fixed[method, route.path] = route.app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.prefix and f"{scope['path']}/".startswith(f"{self.prefix}/"):
            scope["path"] = scope["path"].removeprefix(self.prefix) or "/"
        method = scope.get("method", SOCKET)
        app = self.fixed.get((method, scope["path"])) or self._match(method, scope)
        if method == SOCKET:
            await (app or _refuse_socket)(scope, receive, send)
        elif method == "OPTIONS":
            await _PREFLIGHT.send(send)
        else:
            try:
                await (app or self.otherwise)(scope, receive, send)
            except Refusal as refusal:
                await refusal_response(refusal).send(send)
            except OUTAGES as error:
                await refusal_response(refuse_outage(error)).send(send)

    def _match(self, method: str, scope: Scope) -> App | None:
        for pattern, app in self.patterns.get(method, ()):
            if match := pattern.fullmatch(scope["path"]):
                scope["url_route"] = {"args": (), "kwargs": match.groupdict()}
                return app
        return None


def _compile(path: str) -> re.Pattern[str]:
    def group(match: re.Match[str]) -> str:
        return rf"(?P<{match[1]}>[^\x00]+)" if match[2] else rf"(?P<{match[1]}>[^/\x00]+)"

    return re.compile(re.sub(r"\\\{(\w+)((?:\\\.){3})?\\\}", group, re.escape(path)))


def _serve(handler: Handler) -> App:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        values = scope["url_route"]["kwargs"] if "url_route" in scope else {}
        response = await handler(Request(scope, receive), **values)
        await response.send(send)

    return app


async def _refuse_socket(_scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close"})
