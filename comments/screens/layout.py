"""Turning loose rows into a screen's comments: in reading order, within a size, with links on."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from comments.schemas import CommentRow, ThreadComment, present
from comments.screens.sorts import SORTS, write_cursor

LEVELS = 5
# The most that a link's query and the id in its path add to the limits' `link`.
_LINK_BYTES = 90


class LayoutLimits(NamedTuple):
    """The kind of screen: how much it holds, and where `more` leads, with {} for a comment's id."""

    link: str
    max_bytes: int
    max_rows: int


class Window(NamedTuple):
    """What a reader asks to see. `after` is a cursor, on the screens that `more` leads to."""

    sort: str
    after: str = ""
    levels: int = LEVELS


class Branch(NamedTuple):
    """Rows from under one parent: for any parent among them, its first replies, in any order.

    Rows that do not hang from `parent_id` are ignored.
    """

    parent_id: str
    rows: Iterable[CommentRow]
    has_more: bool = False


def lay_out(
    branch: Branch, window: Window, limits: LayoutLimits, *, at_least: int = 0
) -> tuple[list[ThreadComment], str | None]:
    """The comments, and the link to the parent's further replies.

    The first `at_least` comments are shown whatever their size.
    """
    sort = SORTS[window.sort]
    # Last first, which is how the stack below wants them.
    replies: defaultdict[str, list[CommentRow]] = defaultdict(list)
    for row in sorted(branch.rows, key=sort.key, reverse=not sort.descending):
        replies[row.parent_id].append(row)

    comments: list[ThreadComment] = []
    last: dict[str, CommentRow] = {}
    placed: Counter[str] = Counter()
    room = limits.max_bytes
    stack = replies[branch.parent_id].copy()
    while stack:
        row = stack.pop()
        comment = present(row)
        room -= len(msgspec.json.encode(comment)) + 1
        room -= len(limits.link) + _LINK_BYTES if row.replies else 0
        if room < 0 and len(comments) >= at_least:
            break
        comments.append(comment)
        last[row.parent_id] = row
        placed[row.parent_id] += 1
        stack += replies.get(row.id, ())

    def link(parent_id: str, levels: int) -> str:
        query = f"sort={window.sort}&after={write_cursor(last.get(parent_id))}&levels={levels}"
        return f"{limits.link.format(parent_id)}?{query}"

    for comment in comments:
        if placed[comment.id] < comment.replies:
            # Further replies fit under this screen's last level; from that level, a thread goes on.
            levels_below = window.levels - 1 - (comment.depth - comments[0].depth)
            comment.more = link(comment.id, levels_below or LEVELS)

    is_cut = branch.has_more or placed[branch.parent_id] < len(replies[branch.parent_id])
    return comments, link(branch.parent_id, window.levels) if is_cut else None
