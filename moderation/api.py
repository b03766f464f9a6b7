"""Moderating and reporting with a token. Each view serves every kind of comment."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation import reports
from moderation.acts import Act, Removal, Terms, perform
from moderation.models import MAX_REASON_CHARACTERS
from posting.kinds import KINDS
from posting.models import Post
from sites.access import check_moderates
from sites.api import SiteView

MAX_BAN_MINUTES = 10 * 365 * 24 * 60


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON_CHARACTERS, allow_blank=True, default="")


class ActSerializer(ReasonSerializer):
    seen = serializers.IntegerField(
        min_value=0,
        allow_null=True,
        default=None,
        help_text="The comment's `revision`. If it has changed since, the answer is 409.",
    )


class BanSerializer(ActSerializer):
    minutes = serializers.IntegerField(
        min_value=1,
        max_value=MAX_BAN_MINUTES,
        allow_null=True,
        default=None,
        help_text="Without it, the ban is for good.",
    )
    remove_comment = serializers.BooleanField(default=False, help_text="This comment too.")
    remove_all = serializers.BooleanField(default=False, help_text="All their comments too.")
    shorten = serializers.BooleanField(default=False, help_text="Replace a ban that is longer.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        cited = Removal.CITED if attrs.pop("remove_comment") else Removal.CHAT
        attrs["remove"] = Removal.ALL if attrs.pop("remove_all") else cited
        return attrs


class PostView(SiteView):
    kind = ""

    def get_post(self) -> Post:
        post: Post = KINDS[self.kind].get(self.commenter.site_id, **self.kwargs)
        return post


def make_act_view(act: Act) -> type[PostView]:
    serializer = BanSerializer if "minutes" in act.terms else ActSerializer

    class ActView(PostView):
        @extend_schema(request=serializer, responses={204: None}, description=act.description)
        def post(self, request: Request, **_: str) -> Response:
            post = self.get_post()
            check_moderates(self.commenter, post.site_id)
            body = self.read_body(serializer)
            seen = {post: body.pop("seen")}
            perform(act.name, moderator=self.commenter, seen=seen, terms=Terms(**body))
            return Response(status=204)

    return ActView


class ReportView(PostView):
    @extend_schema(request=ReasonSerializer, responses={204: None})
    def post(self, request: Request, **_: str) -> Response:
        """Report a comment to the site's moderators. Any reader may, once."""
        post, body = self.get_post(), self.read_body(ReasonSerializer)
        reports.report(reporter=self.commenter, post=post, address=self.address, **body)
        return Response(status=204)
