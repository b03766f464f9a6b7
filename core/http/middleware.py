"""Refusals and outages on Django's own pages."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from core.hot import CORS
from core.outages import OUTAGES, refuse_outage
from core.refusals import Missing, Refusal


class RefusalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OUTAGES):
            error = refuse_outage(error)
        return refuse(request, error) if isinstance(error, Refusal) else None


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """A page for a browser, and the API's error shape for anyone else."""
    if "text/html" in request.headers.get("Accept", ""):
        page = render_to_string("refusal.html", {"refusal": refusal})
        return HttpResponse(page, status=refusal.status, headers=refusal.headers)
    return JsonResponse(refusal.body, status=refusal.status, headers=refusal.headers | CORS)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Missing("not_found", "There is nothing at this address."))
