"""Writing the log. An entry is saved in the same transaction as its act."""

from collections.abc import Sequence
from typing import Any

from core.text import clean_text
from events.log import append
from events.schemas import Event, EventType
from moderation.models import MAX_REASON_CHARACTERS, LogEntry
from posting.models import Post
from sites.models import Commenter


def write(moderator: Commenter, act: str, reason: str, **details: Any) -> LogEntry:
    [entry] = save([build(moderator, act, reason, **details)])
    return entry


def build(moderator: Commenter, act: str, reason: str, **details: Any) -> LogEntry:
    return LogEntry(
        site_id=moderator.site_id,
        moderator_id=moderator.id,
        moderator_name=moderator.name,
        act=act,
        reason=clean_text(reason).strip()[:MAX_REASON_CHARACTERS],
        **details,
    )


def save(entries: Sequence[LogEntry]) -> Sequence[LogEntry]:
    """Entries of one act, on one site."""
    if entries:
        LogEntry.objects.bulk_create(entries)
        states = {entry.before["state"] for entry in entries if "state" in entry.before}
        ids, data = [str(e.pk) for e in entries], {"act": entries[0].act, "was": sorted(states)}
        append(Event(EventType.ACT_LOGGED, entries[0].site_id, ids, data=data))
    return entries


def about(post: Post) -> dict[str, str | None]:
    """The details that name a post."""
    return {"author_id": post.author_id, "post_key": post.key}
