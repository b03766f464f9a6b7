"""What an author does to their own comment."""

from comments import access, tree
from comments.models import Comment
from core.db.sharding import update
from core.db.transactions import site_transaction
from events.log import append
from events.schemas import EventType
from posting import posts
from posting.checks import check_edit
from posting.drafts import Draft
from posting.kinds import kind_of
from posting.models import Reason, State
from sites.models import Commenter
from sites.rechecks import recheck_person


def edit_comment(*, commenter: Commenter, comment: Comment, text: str, address: str) -> None:
    """The new text passes the same checks as a post, and may be held. No edit lifts a hold."""
    access.check_wrote(commenter, comment)
    access.check_in_edit_window(commenter.site, comment)
    draft = Draft(commenter, text, address)
    check_edit(kind_of(comment), draft)

    with site_transaction(comment.site_id, comment.page_id):
        page = tree.lock_comment(comment)
        access.check_open(commenter.site, page.closed, page.created)
        recheck_person(commenter)
        if comment.state not in {State.VISIBLE, State.HELD}:
            raise tree.gone()
        if draft.text == comment.text:
            return
        is_held = comment.state == State.HELD
        values = {"text": draft.text, "edited": True, "revision": comment.revision + 1}
        reason = (draft.reason or Reason.EDIT) if is_held else ""
        update(comment, **values, **draft.columns, reason=reason)
        if not is_held:
            posts.set_states([comment], draft.state, draft.reason)
        append(posts.make_event(EventType.COMMENT_EDITED, [comment], state=comment.state))


def delete_comment(*, commenter: Commenter, comment: Comment) -> None:
    access.check_wrote(commenter, comment)
    posts.set_state(comment, State.DELETED)
