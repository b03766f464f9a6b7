"""Hubbub's own address, as readers' browsers reach it."""

from django.conf import settings


def public_url(path: str) -> str:
    """The absolute URL of a route, given without the prefix that Hubbub is served under."""
    return f"{settings.PUBLIC_URL}{path}"


def public_path(path: str) -> str:
    return f"{settings.URL_PREFIX}{path}"
