"""What processes tell each other about a video, on its one group."""

from collections.abc import Sequence

import msgspec

from live.feed.picking import FeedComment
from live.models import LiveComment
from realtime.publish import publish_on_commit
from sites.models import Commenter, Provider


class FeedEvent(msgspec.Struct, omit_defaults=True):
    comments: Sequence[FeedComment] = ()
    # Comments that may have been shown and removed before.
    restored: Sequence[FeedComment] = ()
    removed: Sequence[str] = ()
    hearts: int = 0
    # The video's version has risen.
    changed: bool = False


def group_of(video_id: str) -> str:
    return f"video.{video_id}"


def announce(video_id: str, news: FeedEvent) -> None:
    publish_on_commit(group_of(video_id), msgspec.to_builtins(news))


def to_feed_comment(comment: LiveComment, author: Commenter | None = None) -> FeedComment:
    return FeedComment(
        id=comment.id,
        user=comment.author_name,
        user_id=comment.author_id or "",
        text=comment.text,
        badge=comment.author_badge,
        rating=comment.rating,
        alias=sso_alias(author.subject) if author and author.provider == Provider.SSO else "",
    )


def sso_alias(subject: str) -> str:
    """Friends are matched by this, because one may first sign in after the viewer did."""
    return f"sso:{subject}"
