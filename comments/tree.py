"""Changing a page's tree. All of it happens inside a transaction, under `lock_page`."""

from datetime import datetime
from typing import NamedTuple

from comments.ids import no_such_comment, root_id
from comments.models import MAX_COMMENTS_PER_PAGE, MAX_DEPTH, Comment, page_scope
from core.db.sql import execute
from core.refusals import BadInput, Forbidden, Unavailable
from posting.models import State

_CHANGING = ("state", "reason", "revision", "text", "html", "score", "edited", "pinned", "replies")
_LOCK = """
    UPDATE comments_page
    SET version = version + 1, count = count + %s, last_number = last_number + %s
    WHERE id = %s AND merged_into_id IS NULL
    RETURNING count, last_number, closed, created
"""
_CLAIM_PARENT = """
    UPDATE comments_comment SET replies = replies + %s
    WHERE page_id = %s AND id = %s AND state = 'visible'
    RETURNING depth
"""
# A tombstone appears with its first shown reply and goes with its last, which its parent counts.
_RECOUNT = """
    WITH RECURSIVE chain (id, parent_id, flips) AS (
        SELECT '' COLLATE "C", %(parent)s::text COLLATE "C", true
        UNION ALL
        SELECT above.* FROM chain, LATERAL (
            SELECT id::text, parent_id::text, state <> 'visible' AND replies = %(before_flip)s
            FROM comments_comment
            WHERE page_id = %(page)s AND id = chain.parent_id AND parent_id IS NOT NULL
            LIMIT 1
        ) above
        WHERE chain.flips
    )
    UPDATE comments_comment SET replies = replies + %(change)s
    WHERE page_id = %(page)s AND id = ANY(ARRAY(SELECT id FROM chain))
    RETURNING id, shown
"""


class LockedPage(NamedTuple):
    visible: int
    last_number: int
    closed: bool
    created: datetime


def lock_page(page_id: str, *, visible: int = 0, numbers: int = 0) -> LockedPage:
    """Take the lock that comes before any comment's, mark the page changed, add to its counts."""
    if not (rows := execute(_LOCK, [visible, numbers, page_id])):
        raise page_moved()
    return LockedPage(*rows[0])


def lock_comment(comment: Comment) -> LockedPage:
    """Lock the comment's page, and read again what may have changed before that."""
    page = lock_page(comment.page_id)
    on_its_page = Comment.objects.filter(page_id=comment.page_id)
    comment.refresh_from_db(fields=_CHANGING, from_queryset=on_its_page)
    return page


def attach(comment: Comment) -> None:
    """Save a new comment as the last reply to its parent, which has to be visible."""
    if comment.parent_id != root_id(comment.page_id):
        is_shown = int(comment.state == State.VISIBLE)
        if not (found := execute(_CLAIM_PARENT, [is_shown, comment.page_id, comment.parent_id])):
            parent = Comment.objects.filter(page_id=comment.page_id, id=comment.parent_id)
            raise gone() if parent.exists() else no_such_comment()
        check_depth(found[0][0])
    with page_scope(comment.page_id):
        Comment.objects.add_child(Comment(pk=comment.parent_id), instance=comment)


def recount(page_id: str, parent_id: str | None, change: int) -> list[str]:
    """A reply to this parent appeared (+1) or went (-1). Returns the tombstones that went too."""
    params = {"page": page_id, "parent": parent_id, "change": change}
    rows = execute(_RECOUNT, {**params, "before_flip": int(change < 0)})
    return [comment_id for comment_id, shown in rows if not shown]


def check_depth(levels: int) -> None:
    if levels > MAX_DEPTH:
        raise BadInput("too_deep", f"A thread can be at most {MAX_DEPTH:,} replies deep.")


def check_size(comments: int) -> None:
    if comments > MAX_COMMENTS_PER_PAGE:
        raise Forbidden("page_full", f"A page holds at most {MAX_COMMENTS_PER_PAGE:,} comments.")


def page_moved() -> Unavailable:
    return Unavailable("page_moved", "The page was merged or deleted just now. Try again.")


def gone() -> BadInput:
    return BadInput("gone", "That comment has been deleted or removed, or awaits approval.")
