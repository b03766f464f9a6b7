"""Posting and editing."""

import hashlib
import time
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

import msgspec
from django.conf import settings
from django.db import IntegrityError, InternalError, transaction
from django.utils import timezone

from comments import access, events, markup, tree
from comments.actions.pages import open_page
from comments.actions.states import set_state
from comments.ids import join_id, root_id, split_id
from comments.keys import normalise_key
from comments.models import Comment
from comments.shapes import present, to_row
from core.refusals import BadInput
from core.splits import update
from core.sql import execute
from core.text import clean_text
from sites.checks import Draft, Verdict, check_post
from sites.models import Commenter, Reason, Site, State

REPEAT_WINDOW = timedelta(minutes=10)
# Any comment fits on a screen, with room to spare.
MAX_HTML_BYTES = 90_000

_EARLIER = """
    SELECT (
        SELECT id FROM comments_comment WHERE page_id = %(page)s AND request_key = %(key)s
    ), latest.*
    FROM (SELECT) one_row LEFT JOIN (
        SELECT id, parent_id, text FROM comments_comment
        WHERE page_id = %(page)s AND author_id = %(author)s AND created > %(since)s
        ORDER BY created DESC LIMIT 1
    ) latest ON true
"""


class _Earlier(NamedTuple):
    """The comment that this request has already made, and the author's latest on the page."""

    sent_id: str | None = None
    latest_id: str | None = None
    latest_parent_id: str | None = None
    latest_text: str | None = None


def post_comment(
    *,
    commenter: Commenter,
    page: str,
    text: str,
    address: str,
    parent: str | None = None,
    url: str = "",
    title: str = "",
    idempotency_key: str = "",
) -> Comment:
    """`url` and `title` describe the page, and count only if this is its first comment.

    A retry, or a repeat of the author's last comment in the same place, returns that comment.
    """
    site = commenter.site
    key = normalise_key(page)
    page_id = access.find_page_id(site.name, key)
    request_key = _digest(commenter, idempotency_key) if idempotency_key else None
    if not page_id:
        access.check_key_on_site(site, key)
    earlier = _find_earlier(commenter, page_id, request_key)
    if earlier.sent_id:
        return access.get_comment(site.name, earlier.sent_id)
    parent_id = _find_parent_id(site.name, page_id, parent) if parent else None
    verdict, html = _check_text(Draft(commenter, text, address))
    is_same_place = earlier.latest_parent_id == (parent_id or root_id(page_id or ""))
    if earlier.latest_id and is_same_place and earlier.latest_text == verdict.text:
        return access.get_comment(site.name, earlier.latest_id)

    # Twins that race get one key, whether or not they brought it, and the database takes only one.
    twins = earlier.latest_id or int(time.time() // REPEAT_WINDOW.total_seconds())
    request_key = request_key or _digest(commenter, twins, parent_id, verdict.text)
    comment = Comment(
        site_id=site.name,
        parent_id=parent_id,
        author_id=commenter.id,
        author_name=commenter.name,
        author_badge=commenter.badge,
        text=verdict.text,
        html=html,
        state=verdict.state,
        reason=verdict.reason,
        needs_mail=settings.MAIL_ENABLED,
        request_key=request_key,
    )
    try:
        with transaction.atomic():
            comment.page_id = page_id or open_page(site=site, page=page, url=url, title=title)
            _save(site, comment)
    except (IntegrityError, InternalError):  # The second is Citus's name for it.
        if twin_id := _find_earlier(commenter, comment.page_id, request_key).sent_id:
            return access.get_comment(site.name, twin_id)
        raise
    return comment


def _save(site: Site, comment: Comment) -> None:
    """Every post to the page waits for this, so whatever can be done earlier has been."""
    is_visible = comment.state == State.VISIBLE
    comment.parent_id = comment.parent_id or root_id(comment.page_id)
    locked = tree.lock_page(comment.page_id, visible=int(is_visible), numbers=1)
    access.check_open(site, locked)
    tree.check_size(locked.last_number)
    # Dated under the lock, so that it cannot appear behind a reader's cursor.
    comment.id, comment.created = join_id(comment.page_id, locked.last_number), timezone.now()
    tree.attach(comment)
    events.outdate_here(comment.page_id)
    if is_visible:
        events.tell_readers(comment.page_id, added=[present(to_row(comment))], count=locked.visible)


def edit_comment(*, commenter: Commenter, comment: Comment, text: str, address: str) -> None:
    """The new text passes the same check as a post, and may be held. No edit lifts a hold."""
    access.check_wrote(commenter, comment)
    access.check_in_edit_window(commenter.site, comment)
    verdict, html = _check_text(Draft(commenter, text, address, edit=True))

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
            events.outdate(comment.page_id)
            events.tell_readers(comment.page_id, changed=[present(to_row(comment))])


def _check_text(draft: Draft) -> tuple[Verdict, str]:
    text = clean_text(draft.text).lstrip("\n").rstrip()
    # Text that is too long is about to be refused, and is not worth rendering.
    html = markup.render(text) if len(text) <= draft.commenter.site.max_length else ""
    draft.rendered = markup.to_text(html)
    verdict = check_post(draft)
    if len(msgspec.json.encode(html)) > MAX_HTML_BYTES:
        raise BadInput("too_long", "That has too much formatting to show. Shorten it.")
    return verdict, html


def _find_parent_id(site_id: str, page_id: str | None, parent_id: str) -> str:
    parents_page_id, number = split_id(parent_id)
    if number and parents_page_id == page_id:
        return parent_id  # `tree.attach` checks it, under the lock.
    parent = access.get_comment(site_id, parent_id)
    if parent.page_id != page_id:
        raise BadInput("wrong_page", "The comment being replied to is on another page.")
    return parent.id


def _find_earlier(commenter: Commenter, page_id: str | None, key: UUID | None) -> _Earlier:
    if not page_id:
        return _Earlier()
    since = timezone.now() - REPEAT_WINDOW
    [row] = execute(_EARLIER, {"page": page_id, "key": key, "author": commenter.id, "since": since})
    return _Earlier(*row)


def _digest(commenter: Commenter, *parts: object) -> UUID:
    return UUID(bytes=hashlib.sha256(repr((commenter.id, *parts)).encode()).digest()[:16])
