"""Asking for a code by e-mail, and trading a code for a token."""

from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.http.api import ApiView
from signin import codes
from signin.session_api import SessionSerializer, start_session
from sites.access import check_origin, get_site


class LanguageSerializer(serializers.Serializer[Any]):
    language = serializers.ChoiceField(settings.LANGUAGES, default="en", help_text="Of the mail.")


class AskForCodeSerializer(LanguageSerializer):
    site = serializers.CharField(max_length=100)
    email = serializers.CharField(max_length=1000)
    name = serializers.CharField(allow_blank=True)


class TicketSerializer(serializers.Serializer[Any]):
    ticket = serializers.RegexField(codes.TICKET)


class RedeemCodeSerializer(TicketSerializer):
    site = serializers.CharField(max_length=100)
    code = serializers.CharField(max_length=100)


class EmailSessions(ApiView):
    @extend_schema(request=AskForCodeSerializer, responses={202: TicketSerializer})
    def post(self, request: Request) -> Response:
        """Mail a sign-in code. `POST /sessions/code` takes it with the ticket."""
        body = self.read_body(AskForCodeSerializer)
        site = get_site(body.pop("site"))
        check_origin(site, self.origin)
        return Response({"ticket": codes.mail_code(site=site, address=self.address, **body)}, 202)


class CodeSessions(ApiView):
    @extend_schema(request=RedeemCodeSerializer, responses={201: SessionSerializer})
    def post(self, request: Request) -> Response:
        """Sign in with the code from a mail or a popup."""
        body = self.read_body(RedeemCodeSerializer)
        site = get_site(body["site"])
        check_origin(site, self.origin)
        who = codes.redeem_code(
            site=site, ticket=body["ticket"], typed=body["code"], address=self.address
        )
        return Response(start_session(who), 201)
