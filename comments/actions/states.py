"""Showing, hiding and pinning comments."""

from typing import Any

from django.conf import settings
from django.db import transaction

from comments import events, tree
from comments.access import check_wrote
from comments.models import Comment
from comments.shapes import present, to_row
from core.splits import update
from sites.models import Commenter, State

_BLANK = {"text": "", "html": "", "author_name": "", "author_badge": ""}


def delete_comment(*, commenter: Commenter, comment: Comment) -> None:
    check_wrote(commenter, comment)
    set_state(comment, State.DELETED)


@transaction.atomic
def set_state(comment: Comment, state: str, reason: str = "") -> bool:
    """Returns whether anything changed. Deleting blanks the comment, and so is final."""
    tree.lock_comment(comment)
    if comment.state in {state, State.DELETED}:
        return False
    change = (state == State.VISIBLE) - (comment.state == State.VISIBLE)
    values: dict[str, Any] = {
        "state": state,
        "reason": reason,
        "pinned": False,
        "needs_mail": settings.MAIL_ENABLED and state in {State.VISIBLE, State.HELD},
    }
    update(comment, **values, **(_BLANK if state == State.DELETED else {}))

    frame: dict[str, Any] = {}
    if comment.replies:
        frame["changed"] = [present(to_row(comment))]
    elif change > 0:
        tree.recount(comment.page_id, comment.parent_id, +1)
        frame["added"] = [present(to_row(comment))]
    elif change < 0:
        frame["removed"] = [comment.id, *tree.recount(comment.page_id, comment.parent_id, -1)]
    if frame:
        page = tree.lock_page(comment.page_id, visible=change)
        events.outdate(comment.page_id)
        events.tell_readers(comment.page_id, **frame, count=page.visible)
    return True


@transaction.atomic
def set_pinned(comment: Comment, pinned: bool) -> bool:
    """A pinned comment leads its siblings in every order. Returns whether anything changed."""
    tree.lock_comment(comment)
    if comment.pinned == pinned:
        return False
    if comment.state != State.VISIBLE:
        raise tree.gone()
    update(comment, pinned=pinned)
    events.outdate(comment.page_id)
    events.tell_readers(comment.page_id, changed=[present(to_row(comment))])
    return True
