"""Showing, hiding and pinning comments."""

from collections.abc import Collection, Iterable
from itertools import groupby
from operator import attrgetter

from django.conf import settings
from django.db import transaction

from comments import events, tree
from comments.access import check_wrote
from comments.ids import root_id
from comments.models import Comment
from comments.schemas import ThreadComment, present, to_row
from core.db.sharding import update
from sites.models import Commenter, State

_BLANK = {"text": "", "html": "", "author_name": "", "author_badge": ""}


def delete_comment(*, commenter: Commenter, comment: Comment) -> None:
    check_wrote(commenter, comment)
    set_state(comment, State.DELETED)


def set_state(comment: Comment, state: str, reason: str = "") -> bool:
    """Returns whether anything changed."""
    return bool(set_states([comment], state, reason))


@transaction.atomic
def set_states(comments: Collection[Comment], state: str, reason: str = "") -> set[str]:
    """Returns the ids of those that changed. Deleting blanks a comment, and so is final.

    All their pages stay locked until the commit, so give it a hundred or so at a time.
    """
    page_ids = sorted({comment.page_id for comment in comments})
    for page_id in page_ids:
        tree.lock_page(page_id)
    rows = Comment.objects.filter(page_id__in=page_ids, id__in=[each.id for each in comments])
    rows = rows.exclude(state__in=[state, State.DELETED])
    stored = list(rows.defer("path").order_by("id"))
    changed = {each.id for each in stored}
    was_visible = {each.id for each in stored if each.state == State.VISIBLE}
    values = _describe_state(state, reason)
    rows.update(**values)
    for comment in [*stored, *(each for each in comments if each.id in changed)]:
        for name, value in values.items():
            setattr(comment, name, value)

    frames = {
        page_id: frame
        for page_id, on_page in groupby(stored, attrgetter("page_id"))
        if (frame := _recount_page(page_id, on_page, was_visible))
    }
    if frames:
        events.invalidate(*frames)
    for page_id, frame in frames.items():
        events.tell_readers(page_id, **frame)
    return changed


@transaction.atomic
def set_pinned(comment: Comment, pinned: bool) -> bool:
    """A pinned comment leads its siblings in every order. Returns whether anything changed."""
    tree.lock_comment(comment)
    if comment.pinned == pinned:
        return False
    if comment.state != State.VISIBLE:
        raise tree.gone()
    update(comment, pinned=pinned)
    events.invalidate(comment.page_id)
    events.tell_readers(comment.page_id, changed=[present(to_row(comment))])
    return True


def _describe_state(state: str, reason: str) -> dict[str, object]:
    return {
        "state": state,
        "reason": reason,
        "pinned": False,
        "needs_mail": settings.MAIL_ENABLED and state in {State.VISIBLE, State.HELD},
        **(_BLANK if state == State.DELETED else {}),
    }


def _recount_page(
    page_id: str, comments: Iterable[Comment], was_visible: set[str]
) -> dict[str, object]:
    """Bring a page's counts up to date. Returns the frame for its readers, empty for no news.

    `comments` have their new states, and the `replies` that they had before. Those with replies
    stay shown, unless the recount of another takes their last one away.
    """
    changed: list[ThreadComment] = []
    added: list[ThreadComment] = []
    removed: list[str] = []
    gained = 0
    for comment in comments:
        change = (comment.state == State.VISIBLE) - (comment.id in was_visible)
        gained += change
        if comment.replies:
            changed.append(present(to_row(comment)))
        elif change > 0:
            _recount_above(comment, change)
            added.append(present(to_row(comment)))
        elif change < 0:
            removed += [comment.id, *_recount_above(comment, change)]

    news = {"changed": changed, "added": added, "removed": removed}
    frame: dict[str, object] = {name: some for name, some in news.items() if some}
    if frame:
        frame["count"] = tree.lock_page(page_id, visible=gained).visible
    return frame


def _recount_above(comment: Comment, change: int) -> list[str]:
    if comment.parent_id == root_id(comment.page_id):  # A root keeps no count.
        return []
    return tree.recount(comment.page_id, comment.parent_id, change)
