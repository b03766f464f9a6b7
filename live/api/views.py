"""Making and running videos, and following people."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.db.transactions import site_transaction
from live import actions, queries
from live.access import get_video
from live.models import Video
from sites.access import check_belongs, check_moderates
from sites.api import SiteView

_SETTINGS = ["title", "starts_at", "media_url", "media_offset"]
_RULES = ["slow_seconds", "members_only", "raid"]


class NewVideoSerializer(serializers.ModelSerializer[Video]):
    site = serializers.CharField(source="site_id", max_length=100)

    class Meta:
        model = Video
        fields = ["id", "site", "state", *_SETTINGS, *_RULES]
        read_only_fields = ["state"]


class VideoChangeSerializer(serializers.ModelSerializer[Video]):
    title = serializers.CharField(max_length=200, required=False)
    state = serializers.ChoiceField([Video.State.LIVE, Video.State.ENDED], required=False)

    class Meta:
        model = Video
        fields = ["state", *_SETTINGS, *_RULES]


class FollowsSerializer(serializers.Serializer[Any]):
    users = serializers.ListField(child=serializers.CharField())


class Videos(SiteView):
    @extend_schema(request=NewVideoSerializer, responses={201: NewVideoSerializer})
    def post(self, request: Request) -> Response:
        """Make a video, as a moderator. It is live at once unless `starts_at` is in the future."""
        body = self.read_body(NewVideoSerializer)
        check_belongs(self.commenter, body.pop("site_id"))
        check_moderates(self.commenter, self.commenter.site_id)
        video = actions.create_video(site=self.commenter.site, **body)
        return Response(NewVideoSerializer(video).data, 201)


class VideoChange(SiteView):
    @extend_schema(request=VideoChangeSerializer, responses=NewVideoSerializer)
    def patch(self, request: Request, video: str) -> Response:
        """Change a video's settings, start it or end it, as a moderator."""
        found = get_video(self.commenter.site_id, video)
        check_moderates(self.commenter, found.site_id)
        body = self.read_body(VideoChangeSerializer)
        state = body.pop("state", None)
        with site_transaction(found.site_id, found.id):
            actions.update_video(found, **body)
            if state == Video.State.LIVE:
                actions.start_video(found)
            elif state == Video.State.ENDED:
                actions.end_video(found)
        return Response(NewVideoSerializer(found).data)


class Follows(SiteView):
    @extend_schema(responses=FollowsSerializer)
    def get(self, request: Request) -> Response:
        """The ids of the people whom the reader follows."""
        return Response({"users": queries.load_follows([self.commenter])[self.commenter.id]})


class Following(SiteView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, user: str) -> Response:
        """Put someone's live comments first. An open socket then sends its token again."""
        actions.follow(follower=self.commenter, user_id=user)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, user: str) -> Response:
        """Stop following someone."""
        actions.unfollow(follower=self.commenter, user_id=user)
        return Response(status=204)
