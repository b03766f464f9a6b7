"""Editing."""

from django.db import transaction

from comments import access, events, tree
from comments.actions.states import set_state
from comments.drafts import check_fits, render_draft
from comments.models import Comment
from comments.schemas import present, to_row
from core.db.sharding import update
from posting.checks import Draft, check_post
from sites.models import Commenter, Reason, State


def edit_comment(*, commenter: Commenter, comment: Comment, text: str, address: str) -> None:
    """The new text passes the same check as a post, and may be held. No edit lifts a hold."""
    access.check_wrote(commenter, comment)
    access.check_in_edit_window(commenter.site, comment)
    draft = Draft(commenter, text, address)
    html = render_draft(draft)
    verdict = check_post(draft)
    check_fits(html)

    with transaction.atomic():
        access.check_open(commenter.site, tree.lock_comment(comment))
        if comment.state not in {State.VISIBLE, State.HELD}:
            raise tree.gone()
        if verdict.text == comment.text:
            return
        update(comment, text=verdict.text, html=html, edited=True)
        if comment.state == State.HELD:
            update(comment, reason=verdict.reason or Reason.EDIT)
        elif verdict.state != State.VISIBLE:
            set_state(comment, verdict.state, verdict.reason)
        else:
            events.invalidate(comment.page_id)
            events.tell_readers(comment.page_id, changed=[present(to_row(comment))])
