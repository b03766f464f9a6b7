"""An event as subscribers get it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct


class EventType(StrEnum):
    """`ids` are those of the thing that the name begins with."""

    COMMENT_PUBLISHED = "comment.published"
    COMMENT_HELD = "comment.held"
    COMMENT_REMOVED = "comment.removed"
    COMMENT_DELETED = "comment.deleted"
    COMMENT_EDITED = "comment.edited"
    COMMENT_PINNED = "comment.pinned"
    COMMENT_UNPINNED = "comment.unpinned"
    COMMENT_VOTED = "comment.voted"
    COMMENT_REPORTED = "comment.reported"
    PAGE_CHANGED = "page.changed"
    PAGE_MERGED = "page.merged"
    VIDEO_STARTED = "video.started"
    VIDEO_ENDED = "video.ended"
    VIDEO_CHANGED = "video.changed"
    VIDEO_DELETED = "video.deleted"
    PERSON_BANNED = "person.banned"
    PERSON_ERASED = "person.erased"
    ACT_LOGGED = "act.logged"
    SITE_IMPORTED = "site.imported"


class Event(Struct, omit_defaults=True):
    """What happened to some rows of one site. It names them by id, and holds nobody's words.

    Comments that change together, in one place, share an event.
    """

    type: EventType
    site_id: str
    ids: Sequence[str] = ()
    # For comments: their kind, and their page or video.
    kind: str = ""
    place_id: str = ""
    data: dict[str, Any] = {}
    id: int = 0
    # Saves a listener a query. It travels through Redis only, so it may be missing.
    preview: Any = None
