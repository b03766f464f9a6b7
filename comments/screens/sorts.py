"""The orders of siblings, in Python and in SQL, and cursors into them. Pinned comments lead."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from comments.ids import PAGE_ID_LENGTH
from comments.schemas import CommentRow
from core.refusals import BadInput

# The cursor before the first sibling.
START = "0"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_CURSOR = re.compile(r"([01])_(-?[0-9]{1,10})_(-?[0-9]{1,18})_([0-9a-v]{5})")


class Position(NamedTuple):
    """A place among siblings. Unlike an offset, it stays put while others come and go."""

    pinned: bool
    score: int
    created: datetime
    id: str


class Sort(NamedTuple):
    """`key` and `columns` say the same thing, and an index of Comment has those columns."""

    key: Callable[[CommentRow | Position], tuple[Any, ...]]
    columns: tuple[str, ...]
    descending: bool = False


SORTS = {
    "top": Sort(
        lambda c: (not c.pinned, -c.score, c.created, c.id),
        ("(NOT pinned)", "(score * -1)", "created", "id"),
    ),
    "old": Sort(lambda c: (not c.pinned, c.created, c.id), ("(NOT pinned)", "created", "id")),
    "new": Sort(lambda c: (c.pinned, c.created, c.id), ("pinned", "created", "id"), True),
}


def write_cursor(row: CommentRow | None) -> str:
    if row is None:
        return START
    microseconds = (row.created - _EPOCH) // _MICROSECOND
    return f"{row.pinned:d}_{row.score}_{microseconds}_{row.id[PAGE_ID_LENGTH:]}"


def read_cursor(cursor: str, page_id: str) -> Position | None:
    if cursor in {"", START}:
        return None
    refusal = BadInput("bad_cursor", "after: Use the value that a `more` link gives.")
    if not (match := _CURSOR.fullmatch(cursor)):
        raise refusal
    try:
        created = _EPOCH + int(match[3]) * _MICROSECOND
    except OverflowError as error:
        raise refusal from error
    return Position(match[1] == "1", int(match[2]), created, page_id + match[4])
