"""The routes for a reader's own comments and votes. The busier ones are in handlers.py."""

from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comments import actions, markup
from comments.access import check_wrote, get_comment
from comments.api.personal import read_personal
from comments.keys import normalise_key
from comments.models import Comment
from comments.schemas import present_in_private
from core.http.api import ApiView
from core.text import clean_text
from sites.access import check_belongs
from sites.addresses import hash_address
from sites.api import SiteView
from sites.limits import check_limit
from sites.models import Site
from sites.models.rules import MAX_TEXT_CHARACTERS

PREVIEWS_PER_MINUTE = 120
# Anyone may ask, and a long text can be written to be slow.
LONG_PREVIEW_CHARACTERS = 2000
LONG_PREVIEWS_PER_MINUTE = 20

_COMMENT = {"$ref": "#/components/schemas/ThreadComment"}
_PERSONAL = {
    "type": "object",
    "properties": {
        "votes": {"type": "object", "additionalProperties": {"type": "integer"}},
        "comments": {"type": "array", "items": _COMMENT},
        "edit_window_seconds": {"type": "integer"},
    },
    "required": ["votes", "comments", "edit_window_seconds"],
}


class TextField(serializers.CharField):
    """A string as it was typed, cleaned the way a post's text is."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return clean_text(data)


class SourceSerializer(serializers.Serializer[Any]):
    text = TextField()


class PreviewSerializer(serializers.Serializer[Any]):
    text = TextField(max_length=MAX_TEXT_CHARACTERS, write_only=True)
    html = serializers.CharField(read_only=True)


class VoteSerializer(serializers.Serializer[Any]):
    value = serializers.ChoiceField([1, 0, -1], write_only=True)
    score = serializers.IntegerField(read_only=True)


class PageSerializer(serializers.Serializer[Any]):
    site = serializers.CharField()
    page = serializers.CharField()


class CommentView(SiteView):
    @cached_property
    def comment(self) -> Comment:
        return get_comment(self.commenter.site_id, self.kwargs["comment"])


class OwnComment(CommentView):
    @extend_schema(request=SourceSerializer, responses={200: _COMMENT})
    def patch(self, request: Request, comment: str) -> Response:
        """Edit one's own comment, within the site's edit window."""
        text = self.read_body(SourceSerializer)["text"]
        actions.edit_comment(
            commenter=self.commenter, comment=self.comment, text=text, address=self.address
        )
        return Response(present_in_private(self.comment))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, comment: str) -> Response:
        """Delete one's own comment. Its replies stay, under a tombstone."""
        actions.delete_comment(commenter=self.commenter, comment=self.comment)
        return Response(status=204)


class CommentSource(CommentView):
    @extend_schema(responses=SourceSerializer)
    def get(self, request: Request, comment: str) -> Response:
        """The Markdown of one's own comment, exactly as it was saved."""
        check_wrote(self.commenter, self.comment)
        return Response({"text": self.comment.text})


class Votes(CommentView):
    @extend_schema(request=VoteSerializer, responses=VoteSerializer)
    def put(self, request: Request, comment: str) -> Response:
        """Vote on someone else's comment, change the vote, or take it back with 0."""
        value = self.read_body(VoteSerializer)["value"]
        actions.vote(
            commenter=self.commenter, comment=self.comment, value=value, address=self.address
        )
        return Response({"score": self.comment.score})


class Mine(SiteView):
    @extend_schema(parameters=[PageSerializer], responses={200: _PERSONAL})
    def get(self, request: Request) -> Response:
        """The reader's votes on a page, and the comments that a cached screen may lack."""
        query = self.read_query(PageSerializer)
        check_belongs(self.commenter, query["site"])
        return Response(read_personal(self.commenter, normalise_key(query["page"])))


class Preview(ApiView):
    @extend_schema(request=PreviewSerializer, responses=PreviewSerializer)
    def post(self, request: Request) -> Response:
        """How a text would look if it were posted."""
        text = self.read_body(PreviewSerializer)["text"]
        key = f"previews:{hash_address(Site(), self.address)}"
        if len(text) > LONG_PREVIEW_CHARACTERS:
            check_limit(f"long-{key}", LONG_PREVIEWS_PER_MINUTE, 60)
        check_limit(key, PREVIEWS_PER_MINUTE, 60)
        return Response({"html": markup.render(text)})
