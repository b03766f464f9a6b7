"""Signing in as a guest or by SSO, and signing out."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.http.api import ApiView
from signin import sessions
from sites import tokens
from sites.access import check_origin, get_site
from sites.api import SiteView
from sites.models import Badge, Commenter
from sites.origins import MAX_SITE_NAME_CHARACTERS


class SignInSerializer(serializers.Serializer[Any]):
    site = serializers.CharField(max_length=MAX_SITE_NAME_CHARACTERS)
    name = serializers.CharField(required=False, allow_blank=True, help_text="For a guest.")
    sso = serializers.CharField(required=False, help_text="A JWT that the host site signed.")


class UserSerializer(serializers.Serializer[Commenter]):
    id = serializers.CharField()
    name = serializers.CharField()
    badge = serializers.ChoiceField(Badge.values)


class SessionSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()
    expires = serializers.DateTimeField()
    user = UserSerializer()


class CurrentSessionSerializer(serializers.Serializer[tokens.Session]):
    expires = serializers.DateTimeField()
    user = UserSerializer(source="commenter")


def start_session(commenter: Commenter) -> dict[str, Any]:
    """Issue a token, and describe it as every way of signing in does."""
    issued = tokens.issue_token(commenter)
    return dict(SessionSerializer({**issued._asdict(), "user": commenter}).data)


class Sessions(ApiView):
    @extend_schema(request=SignInSerializer, responses={201: SessionSerializer})
    def post(self, request: Request) -> Response:
        """Sign in as a guest, or with the host site's SSO claim."""
        body = self.read_body(SignInSerializer)
        site = get_site(body["site"])
        check_origin(site, self.origin)
        if "sso" in body:
            who = sessions.sign_in_with_sso(site=site, signed=body["sso"], address=self.address)
        else:
            who = sessions.sign_in_guest(site=site, name=body.get("name", ""), address=self.address)
        return Response(start_session(who), 201)


class CurrentSession(SiteView):
    @extend_schema(responses=CurrentSessionSerializer)
    def get(self, request: Request) -> Response:
        """Who the token belongs to."""
        return Response(CurrentSessionSerializer(self.session).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Sign out: revoke the token."""
        tokens.revoke_token(self.session)
        return Response(status=204)
