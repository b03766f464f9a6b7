"""Nested and live comments, handled alike.

A post's key is the id of its place, which is a page or a video, a dot, and its own id.
"""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from comments import actions as threads
from comments.ids import PAGE_ID_LENGTH, no_such_comment
from comments.models import Comment
from live import actions as shows
from live.models import LiveComment, Video

AnyPost = Comment | LiveComment
Model = type[Comment] | type[LiveComment]
# Site names, or None for every site.
Scope = Collection[str] | None

MODELS: tuple[Model, ...] = (Comment, LiveComment)
PLACES: dict[Model, str] = {Comment: "page", LiveComment: "video"}


def within(rows: QuerySet[Any], scope: Scope) -> QuerySet[Any]:
    return rows if scope is None else rows.filter(site_id__in=scope)


def get_rows(model: Model, scope: Scope) -> QuerySet[Any]:
    rows = model.objects.defer("path", "html") if model is Comment else model.objects.all()
    return within(rows, scope)


def key_of(post: AnyPost) -> str:
    return f"{getattr(post, post.split_by)}.{post.id}"


def model_at(place_id: str) -> Model:
    """The kind of comment that a place holds: pages and videos have ids of different lengths."""
    return Comment if len(place_id) == PAGE_ID_LENGTH else LiveComment


def with_keys(rows: QuerySet[Any], keys: Iterable[str]) -> QuerySet[Any]:
    pairs = [key.partition(".")[::2] for key in keys]
    ours = [(place, post) for place, post in pairs if model_at(place) is rows.model]
    rows = rows.filter(id__in=[post for _, post in ours])
    # One place is one shard. A second long list would only slow the look-up down.
    places = {place for place, _ in ours}
    return rows.filter(**{rows.model.split_by: places.pop()}) if len(places) == 1 else rows


def find_posts(scope: Scope, keys: Collection[str]) -> dict[str, AnyPost]:
    return {
        key_of(post): post for model in MODELS for post in with_keys(get_rows(model, scope), keys)
    }


def lock(post: AnyPost) -> None:
    """Take turns with other acts and reports on this post, and read its state afresh.

    A lock on the row could deadlock with writers, who lock the page first.
    """
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [key_of(post)])
    row = with_keys(get_rows(type(post), None), [key_of(post)])
    if (fresh := row.values_list("state", "reason").first()) is None:
        raise no_such_comment()
    post.state, post.reason = fresh


def set_state(post: AnyPost, state: str, reason: str = "") -> bool:
    if isinstance(post, Comment):
        return threads.set_state(post, state, reason)
    return shows.set_state(post, state, reason)


def is_pinned(post: AnyPost) -> bool:
    if isinstance(post, Comment):
        return Comment.objects.filter(page_id=post.page_id, id=post.id, pinned=True).exists()
    return Video.objects.filter(id=post.video_id, pinned=post).exists()


def pin_again(post: AnyPost) -> None:
    """A video has one pin, and a newer one stays."""
    if isinstance(post, Comment) or Video.objects.filter(id=post.video_id, pinned=None).exists():
        set_pinned(post, True)


def set_pinned(post: AnyPost, pinned: bool) -> bool:
    if isinstance(post, Comment):
        return threads.set_pinned(post, pinned)
    return shows.pin(post, pinned)
