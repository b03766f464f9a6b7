"""Comments and screens as the API shows them."""

from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct

ShownState = Literal["visible", "held", "deleted", "removed"]


class CommentRow(NamedTuple):
    """The columns that showing a comment takes. They never include the path."""

    id: str
    parent_id: str
    depth: int
    state: str
    author_id: str | None
    author_name: str
    author_badge: str
    html: str
    score: int
    created: datetime
    edited: bool
    pinned: bool
    replies: int


class Author(Struct, gc=False):
    id: str | None
    name: str
    badge: str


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
        return _present(row, "visible", Author(row.author_id, row.author_name, row.author_badge))
    return _present(row, "deleted" if row.state == "deleted" else "removed", None)


def present_in_private(comment: object) -> ThreadComment:
    """A stored comment for its author or a moderator, who may read it while it is held."""
    row = to_row(comment)
    if row.state == "held":
        return _present(row, "held", Author(row.author_id, row.author_name, row.author_badge))
    return present(row)


def to_row(comment: object) -> CommentRow:
    return CommentRow._make(getattr(comment, column) for column in CommentRow._fields)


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
    )
