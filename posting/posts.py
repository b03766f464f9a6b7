"""Finding and changing stored comments of any kind. Callers check who is asking."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

from django.db.models import F, QuerySet

from core.db.transactions import site_transaction
from core.refusals import BadInput, Missing
from events.log import append
from events.schemas import Event, EventType
from posting.authors import PROFILE_COLUMNS
from posting.kinds import KINDS, AnyKind, Scope, kind_of, with_keys
from posting.models import Post, State

P = TypeVar("P", bound=Post)

STATE_EVENT_TYPES: dict[str, EventType] = {
    State.VISIBLE: EventType.COMMENT_PUBLISHED,
    State.HELD: EventType.COMMENT_HELD,
    State.SPAM: EventType.COMMENT_REMOVED,
    State.REMOVED: EventType.COMMENT_REMOVED,
    State.DELETED: EventType.COMMENT_DELETED,
}
_ERASED = dict.fromkeys(["text", *PROFILE_COLUMNS], "")


def find_posts(scope: Scope, keys: Collection[str]) -> dict[str, Post]:
    """By the key that each was asked for, which may be one from before its page was merged."""
    return {key: post for kind in KINDS.values() for key, post in kind.find(scope, keys).items()}


def lock_posts(posts: Iterable[P]) -> list[P]:
    """Lock their places until the commit, and read them again. Returns those that still exist."""
    by_kind = _group_by_kind(posts)
    for kind, some in by_kind:
        for place_id in sorted({post.place_id for post in some}):
            kind.lock(place_id)
    return [post for _, some in by_kind for post in refresh_posts(some)]


def lock_post(post: Post) -> None:
    if not lock_posts([post]):
        raise Missing("no_comment", "There is no such comment.")


def refresh_posts(posts: Iterable[P]) -> list[P]:
    """Read them again, in place. Returns those that still exist."""
    found = []
    for _, some in _group_by_kind(posts):
        stored = {row.id: row for row in select_posts(some)}
        for post in some:
            if row := stored.get(post.id):
                vars(post).update(vars(row))
                found.append(post)
    return found


def select_posts(posts: Sequence[Post]) -> QuerySet[Any]:
    """The rows of some comments of one kind."""
    return with_keys(kind_of(posts[0]).select(None), [post.key for post in posts])


def set_state(post: Post, state: str, reason: str = "") -> bool:
    """In a transaction of its own. Returns whether anything changed."""
    with site_transaction(post.site_id, post.place_id):
        lock_post(post)
        return bool(set_states([post], state, reason))


def set_states(posts: Iterable[P], state: str, reason: str = "", *, again: bool = False) -> list[P]:
    """Show or hide locked comments, and return those that changed. Deleting is final.

    `again` says that they go back to where they were, which is no news to mail anyone.
    """
    changed = [post for post in posts if post.state not in {state, State.DELETED}]
    for kind, some in _group_by_kind(changed):
        was = {post.id: post.state for post in some}
        erased = _ERASED | kind.get_erased_columns() if state == State.DELETED else {}
        values = {"state": state, "reason": reason, **erased}
        select_posts(some).update(**values, revision=F("revision") + 1)
        by_place = defaultdict(list)
        for post in sorted(some, key=lambda post: post.id):
            vars(post).update(values, revision=post.revision + 1)
            by_place[post.place_id].append(post)
        for together in by_place.values():
            data = kind.follow_states(together, was)
            append(make_state_event(together, change="again" if again else "state", **data))
    return changed


def find_pinned(posts: Iterable[Post]) -> set[str]:
    """The ids of those that are pinned."""
    return {each for kind, some in _group_by_kind(posts) for each in kind.find_pinned(some)}


def set_pinned(post: Post, pinned: bool) -> bool:
    """Pin a locked comment, or unpin it. Returns whether anything changed."""
    if bool(find_pinned([post])) == pinned:
        return False
    if post.state != State.VISIBLE:
        raise BadInput("not_visible", "Only a visible comment can be pinned.")
    kind_of(post).save_pin(post, pinned)
    append(make_event(EventType.COMMENT_PINNED if pinned else EventType.COMMENT_UNPINNED, [post]))
    return True


def make_event(event_type: EventType, posts: Sequence[Post], **data: Any) -> Event:
    """About some comments in one place."""
    first, ids = posts[0], [post.id for post in posts]
    return Event(event_type, first.site_id, ids, kind_of(first).name, first.place_id, data)


def make_state_event(posts: Sequence[Post], **data: Any) -> Event:
    """About some comments that are in one state. Without a `change` in `data`, they are new."""
    return make_event(STATE_EVENT_TYPES[posts[0].state], posts, **data)


def _group_by_kind(posts: Iterable[P]) -> list[tuple[AnyKind, list[P]]]:
    """Always in one order, which is the order of locking."""
    groups: defaultdict[str, list[P]] = defaultdict(list)
    for post in posts:
        groups[kind_of(post).name].append(post)
    return [(KINDS[name], groups[name]) for name in sorted(groups)]
