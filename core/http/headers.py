"""The meaning of request headers, for hot routes and Django views alike."""

from django.conf import settings


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def foreign_origin(origin: str, host: str) -> str:
    """The Origin header, or "" when the page is one of Hubbub's own."""
    is_own = origin == settings.PUBLIC_ORIGIN or (host and origin.partition("://")[2] == host)
    return "" if is_own else origin
