"""A reader's own switch for reply mail. The token reaches no address and no other setting."""

from typing import Any, get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from notifications import actions
from signin.api import LanguageSerializer
from sites.api import SiteView


class ChooseReplyMailSerializer(LanguageSerializer):
    replies = serializers.BooleanField()


class ReplyMailSerializer(serializers.Serializer[Any]):
    replies = serializers.ChoiceField(get_args(actions.ReplyMail))


class ReplyMail(SiteView):
    @extend_schema(responses=ReplyMailSerializer)
    def get(self, request: Request) -> Response:
        """Whether the reader gets mail about replies."""
        return Response({"replies": actions.get_reply_mail(self.commenter)})

    @extend_schema(request=ChooseReplyMailSerializer, responses=ReplyMailSerializer)
    def put(self, request: Request) -> Response:
        """Turn reply mail on or off. It is `pending` until the address is confirmed."""
        body = self.read_body(ChooseReplyMailSerializer)
        if body["replies"]:
            actions.subscribe(reader=self.commenter, language=body["language"])
        else:
            actions.unsubscribe(reader=self.commenter)
        return self.get(request)
