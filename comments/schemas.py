"""Comments and screens as the API shows them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from posting.authors import AUTHOR_COLUMNS, Author

ShownState = Literal["visible", "held", "deleted", "removed"]


class CommentRow(NamedTuple):
    """What showing a comment takes. It never includes the path."""

    id: str
    parent_id: str
    depth: int
    state: str
    revision: int
    html: str
    score: int
    created: datetime
    edited: bool
    pinned: bool
    replies: int
    author: Author

    @property
    def is_shown(self) -> bool:
        return self.state == "visible" or self.replies > 0


_OWN_COLUMNS = len(CommentRow._fields) - 1
ROW_COLUMNS = (*CommentRow._fields[:_OWN_COLUMNS], *AUTHOR_COLUMNS)


def read_row(values: Sequence[Any]) -> CommentRow:
    """Takes the values of ROW_COLUMNS."""
    return CommentRow._make((*values[:_OWN_COLUMNS], Author(*values[_OWN_COLUMNS:])))


class ThreadComment(Struct, gc=False):
    id: str
    parent: str | None
    depth: int
    state: ShownState
    author: Author | None
    html: str
    score: int
    created: datetime
    edited: bool
    pinned: bool
    replies: int
    revision: int
    more: str | None = None


class Screen(Struct, omit_defaults=True):
    count: int
    closed: bool
    comments: list[ThreadComment]
    more: str | None
    ancestors: list[str] | None = None


def present(row: CommentRow) -> ThreadComment:
    """The comment for anyone: unless it is visible, a tombstone."""
    if row.state == "visible":
        return _present(row, "visible", row.author)
    return _present(row, "deleted" if row.state == "deleted" else "removed", None)


def present_in_private(comment: object) -> ThreadComment:
    """A stored comment for its author or a moderator, who may read it while it is held."""
    row = read_row([getattr(comment, column) for column in ROW_COLUMNS])
    if row.state == "held":
        return _present(row, "held", row.author)
    return present(row)


def _present(row: CommentRow, state: ShownState, author: Author | None) -> ThreadComment:
    depth = row.depth - 1
    return ThreadComment(
        row.id,
        row.parent_id if depth > 1 else None,
        depth,
        state,
        author,
        row.html if author else "",
        row.score,
        row.created.replace(microsecond=0),
        row.edited and author is not None,
        row.pinned,
        row.replies,
        row.revision,
    )
