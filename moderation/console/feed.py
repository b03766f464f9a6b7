"""What the console shows. Each poll reads one screenful, so its cost is the same at any rate."""

from datetime import timedelta
from typing import Any

import msgspec
from django.db.models import Q, QuerySet
from django.utils import timezone

from live.ids import lowest_id
from live.models import LiveComment, Video
from live.queries import count_viewers
from posting.models import Reason, State

PAGE_ROWS = 60
HELD_ROWS = 30
# A search reads this many comments at a time, and offers to go on.
SEARCH_ROWS = 100_000
MAX_COUNT = 10_000
RATE_SECONDS = 5


class ConsoleRow(msgspec.Struct):
    id: str
    created: str
    user: str
    user_id: str
    badge: str
    text: str
    state: str
    reason: str


class ConsolePage(msgspec.Struct):
    """Newest first. `earlier`, unless it is empty, is the `before` of the next page."""

    rows: list[ConsoleRow]
    earlier: str


def load_page(video: Video, *, before: str = "", words: str = "", author: str = "") -> ConsolePage:
    """Every comment, in any state, that has all the words in its text or its author's name."""
    comments = _comments_of(video).order_by("-id")
    if before:
        comments = comments.filter(id__lt=before)
    if author:
        comments = comments.filter(author_id=author)
    floor = ""
    if words:
        floor = next(iter(comments.values_list("id", flat=True)[SEARCH_ROWS:][:1]), "")
        comments = comments.filter(id__gte=floor)
        for word in words.split():
            comments = comments.filter(Q(text__icontains=word) | Q(author_name__icontains=word))
    rows = _describe(comments[: PAGE_ROWS + 1])
    return ConsolePage(rows[:PAGE_ROWS], rows[PAGE_ROWS - 1].id if rows[PAGE_ROWS:] else floor)


def load_console_state(video: Video) -> dict[str, Any]:
    """The switches, the counts, the pin and the oldest held comments."""
    comments = _comments_of(video)
    held = comments.filter(state=State.HELD)
    recent = comments.filter(id__gte=lowest_id(timezone.now() - timedelta(seconds=RATE_SECONDS)))
    return {
        "state": video.state,
        "slow_seconds": video.slow_seconds,
        "members_only": video.members_only,
        "raid": video.raid,
        "viewers": count_viewers(video),
        "hearts": video.hearts,
        "rate": recent.count() / RATE_SECONDS,
        "pinned": _describe(comments.filter(id=video.pinned_id)) if video.pinned_id else [],
        "held": _describe(held.order_by("id")[:HELD_ROWS]),
        "held_count": held.values("id")[:MAX_COUNT].count(),
    }


def _comments_of(video: Video) -> QuerySet[LiveComment]:
    return LiveComment.objects.filter(video=video)


def _describe(comments: QuerySet[LiveComment]) -> list[ConsoleRow]:
    return [
        ConsoleRow(
            id=comment.id,
            created=comment.created.isoformat(),
            user=comment.author_name,
            user_id=comment.author_id or "",
            badge=comment.author_badge,
            text=comment.text,
            state=comment.state,
            reason=Reason(comment.reason).label if comment.reason else "",
        )
        for comment in comments
    ]
