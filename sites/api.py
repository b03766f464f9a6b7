"""The base of every API view that takes a token.

Its permissions raise a refusal instead of returning False, so that each has a code of its own.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import cast

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from core.http.api import ApiView, get_origin
from core.http.headers import bearer_token
from core.refusals import BadToken
from sites import tokens
from sites.access import check_origin
from sites.models import Commenter

FRESH_SIGN_IN = timedelta(minutes=10)


def get_session(request: Request) -> tokens.Session:
    return cast("tokens.Session", request.auth)


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Commenter, tokens.Session]:
        session = tokens.get_token(bearer_token(request.META.get("HTTP_AUTHORIZATION", "")))
        return session.commenter, session


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class IsFromAllowedOrigin(BasePermission):
    """The page that sent the request is one that the token's site allows."""

    def has_permission(self, request: Request, view: APIView) -> bool:
        check_origin(get_session(request).commenter.site, get_origin(request))
        return True


class HasFreshSignIn(BasePermission):
    """A recent sign-in, except from a guest, who could never sign in as themselves again."""

    def has_permission(self, request: Request, view: APIView) -> bool:
        session = get_session(request)
        if not session.commenter.is_guest and timezone.now() - session.created > FRESH_SIGN_IN:
            raise BadToken("stale_sign_in", "Sign in again first, to show that it is you.")
        return True


class SiteView(ApiView):
    authentication_classes = (TokenAuthentication,)
    permission_classes: Sequence[type[BasePermission]] = (IsFromAllowedOrigin,)

    @property
    def session(self) -> tokens.Session:
        return get_session(self.request)

    @property
    def commenter(self) -> Commenter:
        return self.session.commenter
