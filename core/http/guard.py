"""The way from the router into Django."""

from typing import cast

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.http import parse_cookie

from core.concurrency import threads
from core.hot import App, Receive, Request, Scope, Send
from core.hot.types import Message
from core.http.bodies import MAX_BODY_BYTES
from core.http.proxies import is_trusted_proxy
from core.http.unknown_proxies import note_unknown_proxy
from core.internals.django.handler import DjangoHandler
from core.refusals import BadInput, TooLarge


class RequestGuard:
    """Applies what a trusted proxy says, and refuses what no view should have to."""

    def __init__(self) -> None:
        self.django = cast("App", DjangoHandler())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if "\x00" in scope["path"]:
            raise BadInput("bad_path", "The path holds a NUL character.")
        _ = request.query
        length, limit = int(request.header(b"content-length") or 0), MAX_BODY_BYTES
        # Django stores a whole body before it asks who sent it.
        if length > limit and await threads.run(_is_from_staff, request):
            limit = settings.MAX_UPLOAD_BYTES
        if length > limit:
            raise TooLarge(limit)

        peer = (scope.get("client") or [""])[0]
        if not is_trusted_proxy(peer):
            # Every guest signs in through here, so the hot routes need not look.
            if request.header(b"x-forwarded-for"):
                await note_unknown_proxy(peer)
        elif request.header(b"x-forwarded-proto") == "https":
            scope["scheme"] = "https"
        scope["client"] = (request.address, 0)
        scope["path"] = settings.URL_PREFIX + scope["path"]
        await self.django(dict(scope), _limited(receive, limit), send)


def _is_from_staff(request: Request) -> bool:
    if not request.scope["path"].startswith("/admin/"):
        return False
    key = parse_cookie(request.header(b"cookie")).get(settings.SESSION_COOKIE_NAME)
    return SESSION_KEY in SessionStore(key)


def _limited(receive: Receive, limit: int) -> Receive:
    left = limit

    async def receive_within_limit() -> Message:
        nonlocal left
        message = await receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise TooLarge(limit)
        return message

    return receive_within_limit
