"""Django REST framework, set up to speak exactly like the hot routes."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.http import Http404
from rest_framework import exceptions, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from core.hot import CORS
from core.http.formats import AlwaysJson
from core.http.headers import foreign_origin
from core.outages import OUTAGES, refuse_outage
from core.refusals import BadInput, Refusal

S = TypeVar("S", bound=serializers.Serializer[Any])


class ApiView(views.APIView):
    content_negotiation_class = AlwaysJson

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {**super().default_response_headers, **CORS, "Cache-Control": "no-store"}

    def perform_authentication(self, request: Request) -> None:
        """A wrong method is refused first, whoever asks."""
        if request.method not in self.allowed_methods:
            self.http_method_not_allowed(request)
        super().perform_authentication(request)

    @property
    def origin(self) -> str:
        return get_origin(self.request)

    @property
    def address(self) -> str:
        return str(self.request.META.get("REMOTE_ADDR", ""))

    def read_body(self, shape: type[S]) -> dict[str, Any]:
        return _validate(shape(data=self.request.data))

    def read_query(self, shape: type[S]) -> dict[str, Any]:
        return _validate(shape(data=self.request.query_params))


def get_origin(request: Request) -> str:
    return foreign_origin(request.META.get("HTTP_ORIGIN", ""), request.META.get("HTTP_HOST", ""))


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
