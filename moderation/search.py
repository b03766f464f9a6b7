"""The queue's tabs, and searching them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from moderation.reports import awaits_review, find_reported_keys
from posting.kinds import KINDS, AnyKind, Scope, on_place, with_keys
from posting.models import Post, Reason, State

POSTS_PER_SCREEN = 25
# A search reads this many comments of each kind for one request. That keeps its time flat on any
# number of comments, in any script, with no text index to slow down posting.
SEARCHED_PER_REQUEST = 10_000
MAX_COUNT = 1000

_HELD = Q(state=State.HELD)


class Tab(NamedTuple):
    """Lists the comments that meet `where`, and reported ones whose state is in `reported`."""

    title: str
    where: Q
    reported: tuple[State, ...] = ()


TABS = {
    "review": Tab("To review", _HELD, reported=(State.VISIBLE, State.DELETED)),
    "held": Tab("Held", _HELD),
    "reported": Tab("Reported", Q(id__in=[]), reported=(State.VISIBLE, State.HELD, State.DELETED)),
    "likely": Tab("Likely spam", _HELD & Q(reason=Reason.SPAM)),
    "published": Tab("Published", Q(state=State.VISIBLE)),
    "removed": Tab("Removed", Q(state=State.REMOVED)),
    "spam": Tab("Spam", Q(state=State.SPAM)),
    "all": Tab("All", ~Q(state=State.DELETED)),
}
COUNTED_TABS = ("review", "held", "reported", "likely")


class Cursor(NamedTuple):
    created: datetime
    id: str

    def __str__(self) -> str:
        return f"{self.created.isoformat()}_{self.id}"


@dataclass(frozen=True)
class Search:
    """`author` and `place` are ids; `text`, `name` and `title` are what a moderator typed."""

    scope: Scope
    tab: str = "review"
    author: str = ""
    place: str = ""
    text: str = ""
    name: str = ""
    title: str = ""

    @property
    def is_typed(self) -> bool:
        return bool(self.text or self.name or self.title)

    def find(self, before: Cursor | None = None) -> tuple[list[Post], Cursor | None]:
        """One screen, newest first, and where the next begins.

        A search may return few comments, or none, and still have further to look.
        """
        sources = [(kind, _older(rows, before)) for kind, rows in self._get_sources(self.tab)]
        floor = _find_floor([rows for _, rows in sources]) if self.is_typed else None
        found: list[Post] = []
        for kind, rows in sources:
            stretch = rows.filter(created__gte=floor) if floor else rows
            found += self._match(kind, stretch).order_by("-created", "-id")[: POSTS_PER_SCREEN + 1]
        found.sort(key=lambda post: (post.created, post.id), reverse=True)
        if len(found) > POSTS_PER_SCREEN:
            del found[POSTS_PER_SCREEN:]
            return found, Cursor(found[-1].created, found[-1].id)
        return found, Cursor(floor, "") if floor else None

    def count(self, tab: str) -> int:
        """Exact up to MAX_COUNT. What was typed does not narrow it."""
        _, where, reported = TABS[tab]
        count = 0
        for kind, rows in self._rows.items():
            count += rows.filter(where).values("id")[: MAX_COUNT + 1].count()
            count += len(self._find_reported(kind, reported))
        return count

    def find_on_tab(self, keys: Collection[str]) -> set[str]:
        sources = (with_keys(rows, keys) for rows in self.get_sources(self.tab))
        return {post.key for rows in sources for post in rows}

    def get_sources(self, tab: str) -> list[QuerySet[Any]]:
        """Queries that share no comment, each of which one index serves."""
        return [rows for _, rows in self._get_sources(tab)]

    def _get_sources(self, tab: str) -> Iterator[tuple[AnyKind, QuerySet[Any]]]:
        _, where, reported = TABS[tab]
        for kind, rows in self._rows.items():
            yield kind, rows.filter(where)
            yield kind, rows.filter(id__in=self._find_reported(kind, reported))

    @cached_property
    def _rows(self) -> dict[AnyKind, QuerySet[Any]]:
        def narrow(kind: AnyKind) -> QuerySet[Any]:
            rows = kind.select(self.scope)
            rows = rows.filter(author_id=self.author) if self.author else rows
            return on_place(rows, self.place) if self.place else rows

        return {kind: narrow(kind) for kind in KINDS.values()}

    @cached_property
    def _reported(self) -> dict[AnyKind, dict[str, str]]:
        """By id, the state of each comment that waits with an open report."""
        keys = find_reported_keys(self.scope)
        return {
            kind: {
                post_id: facts[0]
                for post_id, *facts in with_keys(rows, keys).values_list(
                    "id", "state", "reason", "author_id"
                )
                if awaits_review(*facts)
            }
            for kind, rows in self._rows.items()
        }

    def _find_reported(self, kind: AnyKind, states: Collection[str]) -> list[str]:
        return [post_id for post_id, state in self._reported[kind].items() if state in states]

    @cached_property
    def _titled(self) -> dict[AnyKind, Q]:
        return {kind: kind.search_places(self.scope, self.title) for kind in self._rows}

    def _match(self, kind: AnyKind, rows: QuerySet[Any]) -> QuerySet[Any]:
        for word in self.text.split():
            rows = rows.filter(text__icontains=word)
        if self.name:
            rows = rows.filter(author_name__icontains=self.name)
        return rows.filter(self._titled[kind]) if self.title else rows


def show_count(count: int) -> str:
    return f"{MAX_COUNT:,}+" if count > MAX_COUNT else f"{count:,}"


def _older(rows: QuerySet[Any], before: Cursor | None) -> QuerySet[Any]:
    if before is None:
        return rows
    return rows.filter(created__lte=before.created).exclude(
        created=before.created, id__gte=before.id
    )


def _find_floor(sources: list[QuerySet[Any]]) -> datetime | None:
    """How far back one request may search; None if that is all the way."""
    last = slice(SEARCHED_PER_REQUEST, SEARCHED_PER_REQUEST + 1)
    times = [rows.order_by("-created").values_list("created", flat=True) for rows in sources]
    return max((time for some in times for time in some[last]), default=None)
