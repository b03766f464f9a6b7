"""Moderating and reporting from the widget. Each view serves nested and live comments."""

from collections.abc import Callable
from functools import partial
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comments.access import get_comment
from live.access import get_comment as get_live_comment
from moderation import actions, reports
from moderation.access import get_author
from moderation.models import MAX_REASON_CHARACTERS
from moderation.posts import AnyPost
from sites.access import check_moderates
from sites.api import SiteView

MAX_BAN_MINUTES = 10 * 365 * 24 * 60

ACTS: dict[str, tuple[Callable[..., object], str]] = {
    "remove": (actions.remove, "Hide a comment and keep its replies."),
    "approve": (actions.approve, "Publish a held comment, and settle its reports."),
    "restore": (actions.approve, "Publish a comment that was removed or marked as spam."),
    "spam": (actions.mark_spam, "Hide a comment, and teach the site's spam filter."),
    "pin": (actions.pin, "Put a comment first."),
    "unpin": (partial(actions.pin, pinned=False), "Return a pinned comment to its place."),
}


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_REASON_CHARACTERS, allow_blank=True, default="")


class BanSerializer(ReasonSerializer):
    minutes = serializers.IntegerField(
        min_value=1,
        max_value=MAX_BAN_MINUTES,
        allow_null=True,
        default=None,
        help_text="Without it, the ban is for good.",
    )
    remove_all = serializers.BooleanField(default=False)


class PostView(SiteView):
    def get_post(self) -> AnyPost:
        site_id, comment_id = self.commenter.site_id, self.kwargs["comment"]
        if video_id := self.kwargs.get("video"):
            return get_live_comment(site_id, video_id, comment_id)
        return get_comment(site_id, comment_id)


def act_view(name: str) -> type[PostView]:
    action, description = ACTS[name]

    class ActView(PostView):
        @extend_schema(request=ReasonSerializer, responses={204: None}, description=description)
        def post(self, request: Request, **_: str) -> Response:
            action(
                moderator=self.commenter, post=self.get_post(), **self.read_body(ReasonSerializer)
            )
            return Response(status=204)

    return ActView


class BanView(PostView):
    @extend_schema(request=BanSerializer, responses={204: None})
    def post(self, request: Request, **_: str) -> Response:
        """Ban the comment's author from this site, and clear them from its live feeds."""
        post = self.get_post()
        check_moderates(self.commenter, post.site_id)
        body = self.read_body(BanSerializer)
        until = actions.until_after(body.pop("minutes"))
        author = get_author(post)
        actions.ban(moderator=self.commenter, author=author, post=post, until=until, **body)
        return Response(status=204)


class ReportView(PostView):
    @extend_schema(request=ReasonSerializer, responses={204: None})
    def post(self, request: Request, **_: str) -> Response:
        """Report a comment to the site's moderators. Any reader may, once."""
        post, body = self.get_post(), self.read_body(ReasonSerializer)
        reports.report(reporter=self.commenter, post=post, address=self.address, **body)
        return Response(status=204)
