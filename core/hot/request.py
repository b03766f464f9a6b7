"""What a request says, read only as far as a handler asks."""

from functools import cached_property
from typing import TypeVar
from urllib.parse import parse_qs

from core.hot.types import Receive, Scope
from core.http.bodies import MAX_BODY_BYTES, decode_body
from core.http.headers import bearer_token, foreign_origin
from core.http.proxies import client_address
from core.refusals import BadInput, TooLarge

T = TypeVar("T")

MAX_QUERY_FIELDS = 500


class Request:
    """Also serves a socket or a stream: `Request(scope, receive)`."""

    def __init__(self, scope: Scope, receive: Receive) -> None:
        self.scope = scope
        self.receive = receive

    def header(self, name: bytes) -> str:
        """The value of the header with this lower-case name, or ""."""
        for key, value in self.scope["headers"]:
            if key == name:
                return str(value, "latin-1")
        return ""

    @cached_property
    def query(self) -> dict[str, list[str]]:
        raw: bytes = self.scope["query_string"]
        if b"%00" in raw:
            raise BadInput("bad_query", "The query holds a NUL character.")
        try:
            return parse_qs(raw.decode(), errors="strict", max_num_fields=MAX_QUERY_FIELDS)
        except ValueError as error:
            raise BadInput("bad_query", f"The query cannot be read: {error}.") from error

    def param(self, name: str, default: str | None = None) -> str:
        """One value from the query; required unless it has a default."""
        if values := self.query.get(name):
            return values[-1]
        if default is None:
            raise BadInput("invalid", f"{name}: This parameter is required.")
        return default

    @property
    def token(self) -> str:
        return bearer_token(self.header(b"authorization"))

    @property
    def origin(self) -> str:
        """The calling page's origin; "" for a server and for Hubbub's own pages."""
        return foreign_origin(self.header(b"origin"), self.header(b"host"))

    @property
    def address(self) -> str:
        peer: str = (self.scope.get("client") or [""])[0]
        hops = [value for key, value in self.scope["headers"] if key == b"x-forwarded-for"]
        return client_address(peer, b",".join(hops).decode("latin-1")) if hops else peer

    async def json(self, shape: type[T]) -> T:
        body = b""
        while True:
            message = await self.receive()
            if message["type"] == "http.disconnect":
                raise BadInput("cut_short", "The connection closed before the body ended.")
            body += message.get("body", b"")
            if len(body) > MAX_BODY_BYTES:
                raise TooLarge(MAX_BODY_BYTES)
            if not message.get("more_body"):
                return decode_body(body, shape)
