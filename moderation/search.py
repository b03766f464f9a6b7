"""The queue's tabs, and searching them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from comments.keys import normalise_key
from comments.models import Comment, PageKey
from core.refusals import BadInput
from moderation import posts
from moderation.posts import AnyPost, Scope
from moderation.reports import get_open_reports
from sites.models import Reason, State

POSTS_PER_SCREEN = 25
# A search reads this many comments of each kind for one request. That keeps its time flat on any
# number of comments, in any script, with no text index to slow down posting.
SEARCHED_PER_REQUEST = 10_000
MAX_COUNT = 1000
MAX_REPORTS = 2000

_HELD = Q(state=State.HELD)


class Tab(NamedTuple):
    """Lists the comments that meet `where`, and reported ones whose state is in `reported`."""

    title: str
    where: Q
    reported: tuple[State, ...] = ()


TABS = {
    "review": Tab("To review", _HELD, reported=(State.VISIBLE,)),
    "held": Tab("Held", _HELD),
    "reported": Tab("Reported", Q(id__in=[]), reported=(State.VISIBLE, State.HELD)),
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

    def find(self, before: Cursor | None = None) -> tuple[list[AnyPost], Cursor | None]:
        """One screen, newest first, and where the next begins.

        A search may return few comments, or none, and still have further to look.
        """
        sources = [_older(rows, before) for rows in self.get_sources(self.tab)]
        floor = _find_floor(sources) if self.is_typed else None
        found: list[AnyPost] = []
        for rows in sources:
            stretch = rows.filter(created__gte=floor) if floor else rows
            found += self._match(stretch).order_by("-created", "-id")[: POSTS_PER_SCREEN + 1]
        found.sort(key=lambda post: (post.created, post.id), reverse=True)
        if len(found) > POSTS_PER_SCREEN:
            del found[POSTS_PER_SCREEN:]
            return found, Cursor(found[-1].created, found[-1].id)
        return found, Cursor(floor, "") if floor else None

    def count(self, tab: str) -> int:
        """Exact up to MAX_COUNT. What was typed does not narrow it."""
        _, where, reported = TABS[tab]
        count = 0
        for rows in self._rows:
            count += rows.filter(where).values("id")[: MAX_COUNT + 1].count()
            count += len(self._find_reported(rows.model, reported))
        return count

    def find_on_tab(self, keys: Collection[str]) -> set[str]:
        sources = (posts.with_keys(rows, keys) for rows in self.get_sources(self.tab))
        return {posts.key_of(post) for rows in sources for post in rows}

    def get_sources(self, tab: str) -> Iterator[QuerySet[Any]]:
        """Queries that share no comment, each of which one index serves."""
        _, where, reported = TABS[tab]
        for rows in self._rows:
            yield rows.filter(where)
            yield rows.filter(id__in=self._find_reported(rows.model, reported))

    @cached_property
    def _rows(self) -> list[QuerySet[Any]]:
        narrowed = {"author_id": self.author} if self.author else {}
        if self.place:
            model = posts.model_at(self.place)
            return [
                posts.get_rows(model, self.scope).filter(**narrowed, **{model.split_by: self.place})
            ]
        return [posts.get_rows(model, self.scope).filter(**narrowed) for model in posts.MODELS]

    @cached_property
    def _reported(self) -> dict[posts.Model, list[tuple[str, str]]]:
        """The id and state of each comment with an open report. Reports are on other shards."""
        newest = get_open_reports(self.scope).order_by("-id")[:MAX_REPORTS]
        keys = set(newest.values_list("post_key", flat=True))
        found = (posts.with_keys(rows, keys) for rows in self._rows)
        return {rows.model: list(rows.values_list("id", "state")) for rows in found}

    def _find_reported(self, model: posts.Model, states: Collection[str]) -> list[str]:
        return [id_ for id_, state in self._reported[model] if state in states]

    @cached_property
    def _pages_by_key(self) -> list[str]:
        try:
            keys = PageKey.objects.filter(key=normalise_key(self.title))
        except BadInput:
            return []
        return list(posts.within(keys, self.scope).values_list("page_id", flat=True))

    def _match(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        for word in self.text.split():
            rows = rows.filter(text__icontains=word)
        if self.name:
            rows = rows.filter(author_name__icontains=self.name)
        if not self.title:
            return rows
        if rows.model is not Comment:
            return rows.filter(video__title__icontains=self.title)
        named = Q(page__title__icontains=self.title) | Q(page__url__icontains=self.title)
        return rows.filter(named | Q(page_id__in=self._pages_by_key))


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
