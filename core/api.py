"""Django REST framework, set up to speak exactly like the hot routes."""

from collections.abc import Iterable, Mapping
from typing import IO, Any, TypeVar

import msgspec
from django.http import Http404
from rest_framework import exceptions, serializers, views
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from core.bodies import decode_body
from core.headers import bearer_token, foreign_origin
from core.hot import CORS
from core.outages import OUTAGES, refuse_outage
from core.refusals import BadInput, Refusal
from core.schema import JSON

S = TypeVar("S", bound=serializers.Serializer[Any])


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
        self, _: Request, renderers: Iterable[BaseRenderer], *__: Any, **___: Any
    ) -> tuple[BaseRenderer, str]:
        return next(iter(renderers)), JSON


class ApiView(views.APIView):
    content_negotiation_class = AlwaysJson

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {**super().default_response_headers, **CORS, "Cache-Control": "no-store"}

    @property
    def token(self) -> str:
        return bearer_token(self.request.META.get("HTTP_AUTHORIZATION", ""))

    @property
    def origin(self) -> str:
        meta = self.request.META
        return foreign_origin(meta.get("HTTP_ORIGIN", ""), meta.get("HTTP_HOST", ""))

    @property
    def address(self) -> str:
        return str(self.request.META.get("REMOTE_ADDR", ""))

    def read_body(self, shape: type[S]) -> dict[str, Any]:
        return _validate(shape(data=self.request.data))

    def read_query(self, shape: type[S]) -> dict[str, Any]:
        return _validate(shape(data=self.request.query_params))


def handle_exception(error: Exception, _context: Mapping[str, Any]) -> Response | None:
    if isinstance(error, OUTAGES):
        error = refuse_outage(error)
    elif isinstance(error, exceptions.ValidationError):
        error = BadInput("invalid", _first_message(error.detail))
    elif isinstance(error, Http404):
        error = exceptions.NotFound()

    if isinstance(error, Refusal):
        return Response(error.body, error.status, headers=error.headers)
    if isinstance(error, exceptions.APIException):
        return Response({"code": error.default_code, "detail": str(error)}, error.status_code)
    return None


def _validate(serializer: serializers.Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _first_message(detail: Any) -> str:
    if isinstance(detail, dict):
        field, inner = next(iter(detail.items()))
        return ("" if field == "non_field_errors" else f"{field}: ") + _first_message(inner)
    return _first_message(detail[0]) if isinstance(detail, list) else str(detail)
