"""Writing the log. An entry is saved in the same transaction as its act."""

from typing import Any

from core.text import clean_text
from moderation.models import MAX_REASON_CHARACTERS, Act, LogEntry
from moderation.posts import AnyPost, key_of
from sites.models import Commenter


def write(moderator: Commenter, act: Act, reason: str, **details: Any) -> LogEntry:
    entry = draft(moderator, act, reason, **details)
    entry.save()
    return entry


def draft(moderator: Commenter, act: Act, reason: str, **details: Any) -> LogEntry:
    return LogEntry(
        site_id=moderator.site_id,
        moderator=moderator,
        moderator_name=moderator.name,
        act=act,
        reason=clean_text(reason).strip()[:MAX_REASON_CHARACTERS],
        **details,
    )


def about(post: AnyPost) -> dict[str, str | None]:
    """The details that name a post."""
    return {"author_id": post.author_id, "post_key": key_of(post)}
