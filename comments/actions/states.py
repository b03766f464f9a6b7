"""What a change of state means for a page: its counts, its tombstones and its pins."""

from collections.abc import Mapping, Sequence
from typing import Any

from comments import tree
from comments.actions.pages import adopt_description
from comments.ids import root_id
from comments.models import Comment
from core.db.sharding import update
from posting.models import State


def follow_states(comments: Sequence[Comment], was: Mapping[str, str]) -> dict[str, Any]:
    """`comments` are of one page, in order, with their new states and their former `replies`.

    Those with replies stay `in_place`, unless the recount of another takes their last one away.
    The `tombstones` are those that went with their last reply.
    """
    in_place: list[str] = []
    tombstones: list[str] = []
    gained = 0
    for comment in comments:
        change = (comment.state == State.VISIBLE) - (was[comment.id] == State.VISIBLE)
        gained += change
        if comment.pinned:
            update(comment, pinned=False)
        if comment.replies:
            in_place.append(comment.id)
        elif change and comment.parent_id != root_id(comment.page_id):  # A root keeps no count.
            tombstones += tree.recount(comment.page_id, comment.parent_id, change)
    if gained and tree.lock_page(comments[0].page_id, visible=gained).visible == gained:
        adopt_description(comments[0])
    return {"in_place": in_place, "tombstones": tombstones}
