"""Finished answers. One can be built once and sent any number of times."""

from collections.abc import Mapping

import msgspec

from core.hot.types import Send
from core.refusals import Refusal

# Any origin may read an answer: identity is a bearer token, so a browser adds none by itself.
CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "Retry-After"}


def encode_headers(headers: Mapping[str, str]) -> list[tuple[bytes, bytes]]:
    return [(name.lower().encode(), value.encode()) for name, value in headers.items()]


_ALWAYS = encode_headers({**CORS, "X-Content-Type-Options": "nosniff"})


class Response:
    __slots__ = ("body", "headers", "status")

    def __init__(
        self,
        body: bytes = b"",
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        content_type: str = "application/json",
    ) -> None:
        self.body = body
        self.status = status
        self.headers = _ALWAYS + encode_headers(headers or {})
        if body:
            self.headers.append((b"content-type", content_type.encode()))
        if status not in {204, 304}:
            self.headers.append((b"content-length", b"%d" % len(body)))

    async def send(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body})


def json_response(
    data: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(msgspec.json.encode(data), status, headers)


def refusal_response(refusal: Refusal) -> Response:
    headers = {**refusal.headers, "Cache-Control": "no-store"}
    return json_response(refusal.body, refusal.status, headers)
