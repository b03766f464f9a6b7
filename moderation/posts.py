"""Nested and live comments, handled alike.

A post's key is the id of its place, which is a page or a video, a dot, and its own id.
"""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import QuerySet

from comments.actions import states as threads
from comments.ids import PAGE_ID_LENGTH, no_such_comment
from comments.models import Comment
from core.db.sql import execute
from live import actions as shows
from live.models import LiveComment, Video

AnyPost = Comment | LiveComment
Model = type[Comment] | type[LiveComment]
# Site names, or None for every site.
Scope = Collection[str] | None

MODELS: tuple[Model, ...] = (Comment, LiveComment)
PLACES: dict[Model, str] = {Comment: "page", LiveComment: "video"}

_LOCK = "SELECT pg_advisory_xact_lock(hashtextextended(key, 0)) FROM unnest(%s::text[]) key"


def within(rows: QuerySet[Any], scope: Scope) -> QuerySet[Any]:
    return rows if scope is None else rows.filter(site_id__in=scope)


def get_rows(model: Model, scope: Scope) -> QuerySet[Any]:
    rows = model.objects.defer("path", "html") if model is Comment else model.objects.all()
    return within(rows, scope)


def key_of(post: AnyPost) -> str:
    return join_key(place_of(post), post.id)


def place_of(post: AnyPost) -> str:
    return post.page_id if isinstance(post, Comment) else post.video_id


def join_key(place_id: str, post_id: str) -> str:
    return f"{place_id}.{post_id}"


def split_key(key: str) -> tuple[str, str]:
    place_id, _, post_id = key.partition(".")
    return place_id, post_id


def model_at(place_id: str) -> Model:
    """The kind of comment that a place holds: pages and videos have ids of different lengths."""
    return Comment if len(place_id) == PAGE_ID_LENGTH else LiveComment


def with_keys(rows: QuerySet[Any], keys: Iterable[str]) -> QuerySet[Any]:
    ours = [(place, post) for place, post in map(split_key, keys) if model_at(place) is rows.model]
    rows = rows.filter(id__in=[post for _, post in ours])
    # One place is one shard. A second long list would only slow the look-up down.
    places = {place for place, _ in ours}
    return rows.filter(**{rows.model.split_by: places.pop()}) if len(places) == 1 else rows


def find_posts(scope: Scope, keys: Collection[str]) -> dict[str, AnyPost]:
    return {
        key_of(post): post for model in MODELS for post in with_keys(get_rows(model, scope), keys)
    }


def lock(chosen: Collection[AnyPost]) -> None:
    """Take turns with other acts and reports on these posts, and read their states afresh.

    Locks on the rows could deadlock with writers, who lock the page first.
    """
    keys = sorted(map(key_of, chosen))
    execute(_LOCK, [keys])
    fresh: dict[str, tuple[str, str]] = {}
    for model in {type(post) for post in chosen}:
        rows = with_keys(model.objects.all(), keys).values_list("id", "state", "reason")
        fresh |= {post_id: (state, reason) for post_id, state, reason in rows}
    for post in chosen:
        if post.id not in fresh:
            raise no_such_comment()
        post.state, post.reason = fresh[post.id]


def set_states(chosen: Collection[AnyPost], state: str, reason: str = "") -> set[str]:
    """Returns the ids of those that changed."""
    changed: set[str] = set()
    if nested := [post for post in chosen if isinstance(post, Comment)]:
        changed |= threads.set_states(nested, state, reason)
    if live := [post for post in chosen if isinstance(post, LiveComment)]:
        changed |= shows.set_states(live, state, reason)
    return changed


def find_pinned(chosen: Collection[AnyPost]) -> set[str]:
    """The ids of those that are pinned."""
    nested = with_keys(Comment.objects.filter(pinned=True), map(key_of, chosen))
    live = [post for post in chosen if isinstance(post, LiveComment)]
    videos = Video.objects.filter(id__in={post.video_id for post in live}, pinned__in=live)
    return {*nested.values_list("id", flat=True), *videos.values_list("pinned_id", flat=True)}


def is_pinned(post: AnyPost) -> bool:
    return bool(find_pinned([post]))


def pin_again(post: AnyPost) -> None:
    """A video has one pin, and a newer one stays."""
    if isinstance(post, Comment) or Video.objects.filter(id=post.video_id, pinned=None).exists():
        set_pinned(post, True)


def set_pinned(post: AnyPost, pinned: bool) -> bool:
    if isinstance(post, Comment):
        return threads.set_pinned(post, pinned)
    return shows.pin(post, pinned)
