"""What every reader yields. Records refer to each other by the file's own keys, in any order."""

from datetime import MAXYEAR, UTC, datetime
from enum import StrEnum
from typing import Any

from msgspec import Struct


class Markup(StrEnum):
    HTML = "html"
    MARKDOWN = "markdown"
    MIXED = "mixed"


class SourcePage(Struct, array_like=True):
    key: str
    url: str = ""
    """A whole URL, or a path on the site's own host."""
    identifier: str = ""
    """The host site's own id for the page."""
    title: str = ""
    closed: bool = False
    # Only Hubbub's own export has the rest.
    id: str = ""
    keys: list[str] = []
    created: datetime | None = None


class SourceAuthor(Struct, array_like=True):
    """Someone who had an account in the other system."""

    key: str
    name: str = ""
    badge: str = ""
    banned_until: datetime | None = None
    trusted: bool = False


class SourceComment(Struct, array_like=True, kw_only=True):
    key: str
    source_id: str
    """Names the comment in every export of its source, and no other comment."""
    page: str
    parent: str = ""
    author: str = ""
    """Empty for a guest."""
    name: str = ""
    badge: str = ""
    created: datetime | None
    state: str
    reason: str = ""
    body: str
    markup: Markup = Markup.HTML
    text: str = ""
    """What the author typed, where the body is a rendering of it."""
    score: int = 0
    pinned: bool = False
    edited: bool = False


class Skip(Struct):
    """A row that the source counts as a comment, and Hubbub does not."""

    key: str
    reason: str


class Note(Struct):
    """Something about a row that the owner should know."""

    key: str
    reason: str


class ExportLine(Struct):
    """Any other line of Hubbub's own export, already checked."""

    kind: str
    fields: dict[str, Any]


Record = SourcePage | SourceAuthor | SourceComment | Skip | Note | ExportLine


def parse_time(text: str) -> datetime | None:
    """An ISO 8601 time, in UTC unless it says otherwise. None if it is unset or unreadable."""
    try:
        time = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        return None
    return time.replace(tzinfo=time.tzinfo or UTC) if is_storable(time) else None


def is_storable(time: datetime) -> bool:
    """Go writes the year 1 for "unset", and either end of the calendar overflows in some zone."""
    return 1970 <= time.year < MAXYEAR


def stamp(source: str, key: str, created: datetime | None) -> str:
    """A source id for systems that number from 1, so that two installs' numbers stay apart."""
    return f"{source}:{key}@{created.timestamp() if created else 0:.0f}"
