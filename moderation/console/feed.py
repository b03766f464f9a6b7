"""What the console shows. Each poll reads one screenful, so its cost is the same at any rate."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any

import msgspec
from django.db.models import Q, QuerySet
from django.utils import timezone

from live.ids import lowest_id
from live.models import LiveComment, Video
from live.queries import count_viewers
from moderation.acts import Standing
from moderation.acts.wording import Change, describe_ban, explain
from moderation.console.buttons import BUTTONS
from posting.models import Reason, State
from sites.models import Commenter

PAGE_ROWS = 60
HELD_ROWS = 30
# A search reads this many comments at a time, and offers to go on.
SEARCH_ROWS = 100_000
MAX_COUNT = 10_000
RATE_SECONDS = 5


class ConsoleRow(msgspec.Struct):
    id: str
    key: str
    revision: int
    created: str
    user: str
    user_id: str
    badge: str
    text: str
    state: str
    reason: str
    # Who last changed it, and how. Its author's ban, if any. Its places in `BUTTONS`.
    changed_by: str
    change: str
    ban: str
    buttons: list[int]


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
    rows = _describe(video, comments[: PAGE_ROWS + 1])
    return ConsolePage(rows[:PAGE_ROWS], rows[PAGE_ROWS - 1].id if rows[PAGE_ROWS:] else floor)


def load_console_state(video: Video, shown_as_held: Collection[str] = ()) -> dict[str, Any]:
    """The switches, the counts, the pin, the oldest held comments, and those decided since."""
    comments = _comments_of(video)
    held = comments.filter(state=State.HELD)
    recent = comments.filter(id__gte=lowest_id(timezone.now() - timedelta(seconds=RATE_SECONDS)))
    oldest = list(held.order_by("id")[:HELD_ROWS])
    others = {*shown_as_held, video.pinned_id} - {None, *(comment.id for comment in oldest)}
    rows = _describe(video, [*oldest, *comments.filter(id__in=others).order_by("id")])
    return {
        "state": video.state,
        "slow_seconds": video.slow_seconds,
        "members_only": video.members_only,
        "raid": video.raid,
        "viewers": count_viewers(video),
        "hearts": video.hearts,
        "rate": recent.count() / RATE_SECONDS,
        "pinned": [row for row in rows if row.id == video.pinned_id],
        "held": [row for row in rows if row.state == State.HELD],
        "decided": [row for row in rows if row.id in shown_as_held and row.state != State.HELD],
        "held_count": held.values("id")[:MAX_COUNT].count(),
    }


def _comments_of(video: Video) -> QuerySet[LiveComment]:
    return LiveComment.objects.filter(video=video)


def _describe(video: Video, comments: Iterable[LiveComment]) -> list[ConsoleRow]:
    found = list(comments)
    people = Commenter.objects.filter(site_id=video.site_id).only("role", "trusted", "banned_until")
    authors = people.in_bulk({comment.author_id for comment in found if comment.author_id})
    changes = explain(found)
    return [
        _make_row(video, comment, authors.get(comment.author_id), changes.get(comment.key))
        for comment in found
    ]


def _make_row(
    video: Video, comment: LiveComment, author: Commenter | None, change: Change | None
) -> ConsoleRow:
    standing = Standing(comment.state, is_pinned=comment.id == video.pinned_id, author=author)
    banned_until = author.banned_until if author and author.is_banned else None
    return ConsoleRow(
        id=comment.id,
        key=comment.key,
        revision=comment.revision,
        created=comment.created.isoformat(),
        user=comment.author_name,
        user_id=comment.author_id or "",
        badge=comment.author_badge,
        text=comment.text,
        state=comment.state,
        reason=Reason(comment.reason).label if comment.reason else "",
        changed_by=change.by if change else "",
        change=change.sentence if change else "",
        ban=describe_ban(banned_until) if banned_until else "",
        buttons=[place for place, button in enumerate(BUTTONS) if button.is_offered(standing)],
    )
