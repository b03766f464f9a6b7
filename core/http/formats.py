"""JSON in and out of Django REST framework, whatever the request's headers say."""

from collections.abc import Iterable
from typing import IO, Any

import msgspec
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from core.http.bodies import decode_body
from core.http.schema import JSON


class Parser(BaseParser):
    media_type = JSON

    def parse(self, stream: IO[bytes], *_: Any, **__: Any) -> dict[str, Any]:
        return decode_body(stream.read(), dict[str, Any])


class Renderer(BaseRenderer):
    """Renders msgspec structs as well as plain data."""

    media_type = JSON
    format = "json"
    charset = None

    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=str)


class AlwaysJson(BaseContentNegotiation):
    def select_parser(self, _: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return next(iter(renderers)), JSON
