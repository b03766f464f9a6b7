"""What a kind of comment supplies: how to find, lock, save and show one.

A comment's *place* is the page or video that it is on. Its *key* is its place's id, a dot, and its
own id.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, Generic, Protocol, TypeVar
from uuid import UUID

from django.db.models import Q, QuerySet

from core.db.sharding import keep_fitting
from posting.drafts import Draft
from posting.models import Post, split_key
from sites.limits import Limit
from sites.models import Site

# Site names, or None for every site.
Scope = Collection[str] | None


class Place(Protocol):
    @property
    def id(self) -> Any:
        """Empty for a place that its first comment will make."""


PostT = TypeVar("PostT", bound=Post)
PlaceT = TypeVar("PlaceT", bound=Place)


class Kind(ABC, Generic[PostT, PlaceT]):
    name: ClassVar[str]
    # Marks its comments where the kinds are listed together.
    label: ClassVar[str] = ""
    # The URL pattern of one comment. Its values are the keyword arguments of `get`.
    route: ClassVar[str]
    # How many posts to one place may share a commit.
    batch_size: ClassVar[int]
    # The relations that a comment's `permalink` reads.
    prefetched: ClassVar[tuple[str, ...]] = ()
    model: type[PostT]

    # Finding

    @abstractmethod
    def get(self, site_id: str, **ids: str) -> PostT: ...

    def select(self, scope: Scope) -> QuerySet[Any]:
        return within(self.model._default_manager.all(), scope)

    def find(self, scope: Scope, keys: Collection[str]) -> dict[str, PostT]:
        """The comments of this kind, by the key that each was asked for."""
        asked = set(keys)
        return {post.key: post for post in with_keys(self.select(scope), keys) if post.key in asked}

    @abstractmethod
    def name_places(self, scope: Scope, ids: Collection[str]) -> dict[str, str]:
        """The names of those places that are of this kind."""

    @abstractmethod
    def search_places(self, scope: Scope, text: str) -> Q:
        """Matches the comments whose place goes by this text."""

    # Posting, in the order of the pipeline

    @abstractmethod
    def get_place(self, site: Site, name: str) -> PlaceT: ...

    @abstractmethod
    def digest_key(self, place: PlaceT, draft: Draft) -> UUID:
        """The `request_key` for a draft's Idempotency-Key. Stored comments are found by it."""

    @abstractmethod
    def trim(self, text: str) -> str: ...

    @abstractmethod
    def get_max_length(self, site: Site) -> int: ...

    @abstractmethod
    def admit(self, place: PlaceT, draft: Draft) -> None:
        """Refuse what the place does not take, or answer a repeat. It has to be cheap."""

    def get_limits(self, place: PlaceT, draft: Draft) -> list[Limit]:
        """Those that the place adds to the site's."""
        return []

    def render(self, draft: Draft) -> None:
        """Work out how it will be shown. It may be slow, and may refuse."""
        return

    def score(self, place: PlaceT, drafts: Sequence[Draft]) -> None:
        """Add to the verdicts of the site's rules."""
        return

    @abstractmethod
    def save(self, place: PlaceT, posts: Sequence[PostT]) -> None:
        """Give each its place, id and time, and insert it. Call it in a transaction."""

    def preview(self, saved: Mapping[Draft, PostT]) -> object:
        """For the event that publishes these."""
        return None

    # Changing

    @abstractmethod
    def lock(self, place_id: str) -> None:
        """Take turns with every other change to the comments there."""

    @abstractmethod
    def follow_states(self, posts: Sequence[PostT], was: Mapping[str, str]) -> dict[str, Any]:
        """Bring one place up to date with its comments' new states. Returns data for the event."""

    def get_erased_columns(self) -> dict[str, Any]:
        """The kind's own columns that deleting a comment blanks."""
        return {}

    @abstractmethod
    def find_pinned(self, posts: Collection[PostT]) -> set[str]:
        """The ids of those that are pinned."""

    def find_rival_pin(self, post: PostT) -> PostT | None:
        """The comment that pinning this one would unpin."""
        return None

    @abstractmethod
    def save_pin(self, post: PostT, pinned: bool) -> None: ...

    def get_cleared_by_ban(
        self, site_id: str, cited: Collection[str], *, for_good: bool, at: datetime
    ) -> Q:
        """Matches what any ban of their author, made `at`, removes. `cited` ids led to it."""
        return Q(pk__in=[])

    @abstractmethod
    def erase_traces(self, site_id: str, person_id: str) -> bool:
        """Delete a batch of what a person left besides comments. Returns whether there is more."""


AnyKind = Kind[Any, Any]

KINDS: dict[str, AnyKind] = {}
_BY_MODEL: dict[type[Post], AnyKind] = {}


def register(kind: AnyKind) -> None:
    KINDS[kind.name] = _BY_MODEL[kind.model] = kind


def kind_of(post: Post) -> AnyKind:
    return _BY_MODEL[type(post)]


def within(rows: QuerySet[Any], scope: Scope) -> QuerySet[Any]:
    return rows if scope is None else rows.filter(site_id__in=scope)


def with_keys(rows: QuerySet[Any], keys: Iterable[str]) -> QuerySet[Any]:
    pairs = list(map(split_key, keys))
    rows = rows.filter(id__in=[post_id for _, post_id in pairs])
    # One place is one shard. A second long list would only slow the look-up down.
    places = {place_id for place_id, _ in pairs}
    return on_place(rows, places.pop()) if len(places) == 1 else rows


def on_place(rows: QuerySet[Any], place_id: str) -> QuerySet[Any]:
    """The place may be of another kind."""
    column = rows.model.split_by
    length = rows.model._meta.get_field(column).target_field.max_length
    return rows.filter(**{f"{column}__in": keep_fitting([place_id], length)})
