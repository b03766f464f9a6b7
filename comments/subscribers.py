"""What hears of changes to threads: the screen caches, and open widgets."""

from functools import partial

from django.db import transaction

from comments.consumers import thread_group
from comments.kind import NESTED
from comments.screens.cache import INVALIDATION_GROUP, find_changed_pages, screens
from events.registry import in_transaction, in_web
from events.schemas import Event, EventType
from posting.models import State

_PAGE_EVENTS = {EventType.PAGE_CHANGED, EventType.PAGE_MERGED}


def _changes_screens(event: Event) -> bool:
    is_shown = event.kind == NESTED.name and event.type != EventType.COMMENT_REPORTED
    return is_shown or event.type in _PAGE_EVENTS


def _is_new(event: Event) -> bool:
    is_post = event.type in {EventType.COMMENT_PUBLISHED, EventType.COMMENT_HELD}
    return is_post and "change" not in event.data


@in_transaction("own screens", _changes_screens)
def invalidate_own_screens(event: Event) -> None:
    """Whoever made a change sees it in their very next request."""
    transaction.on_commit(partial(screens.invalidate, find_changed_pages(event)))


@in_web("screens")
def route_to_screens(event: Event) -> str | None:
    """Other processes may show a new comment or a vote late, and are spared a rebuild for each."""
    may_wait = _is_new(event) or event.type == EventType.COMMENT_VOTED
    return INVALIDATION_GROUP if _changes_screens(event) and not may_wait else None


@in_web("threads")
def route_to_thread(event: Event) -> str | None:
    is_private = (_is_new(event) and event.type == EventType.COMMENT_HELD) or (
        event.type == EventType.COMMENT_EDITED and event.data["state"] != State.VISIBLE
    )
    is_sent = event.place_id and event.type != EventType.COMMENT_VOTED and not is_private
    return thread_group(event.place_id) if is_sent and _changes_screens(event) else None
