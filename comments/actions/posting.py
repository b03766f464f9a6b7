"""Posting: check, save, tell. Posts that queue for one page share its lock and one commit."""

import copy
import hashlib
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from comments import access, events, tree
from comments.actions.pages import open_page
from comments.drafts import check_fits, render_draft
from comments.ids import join_id, root_id, split_id
from comments.keys import normalise_key
from comments.models import Comment
from comments.schemas import present, to_row
from core.db.sql import CLASHES, execute
from core.refusals import BadInput, Refusal
from posting.checks import Draft, Verdict, check_posts
from sites.models import Commenter, Site, State

REPEAT_WINDOW = timedelta(minutes=10)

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


@dataclass(eq=False, slots=True)
class Submission:
    """`url` and `title` describe the page, and count only if this is its first comment."""

    commenter: Commenter
    text: str
    address: str
    parent: str | None = None
    url: str = ""
    title: str = ""
    idempotency_key: str = ""


class _Place(NamedTuple):
    """A page as the site names it. It has no id until its first comment is saved."""

    site: Site
    page: str
    page_id: str | None


class _Earlier(NamedTuple):
    """The comment that this request has already made, and the author's latest on the page."""

    sent_id: str | None = None
    latest_id: str | None = None
    latest_parent_id: str | None = None
    latest_text: str | None = None


class _Pending(NamedTuple):
    draft: Draft
    html: str
    parent_id: str | None
    key: UUID | None
    earlier: _Earlier


def post_comments(
    *, site: Site, page: str, submissions: Sequence[Submission]
) -> dict[Submission, Comment | Refusal]:
    """An answer for each of these posts by the site's people. A refusal leaves the others alone.

    A retry, or a repeat of the author's last comment in the same place, gets that comment.
    """
    key = normalise_key(page)
    place = _Place(site, page, access.find_page_id(site.name, key))
    if not place.page_id:
        access.check_key_on_site(site, key)

    answers: dict[Submission, Comment | Refusal] = {}
    pending: dict[Submission, _Pending] = {}
    for sent in submissions:
        try:
            if isinstance(found := _admit(place, sent), Comment):
                answers[sent] = found
            else:
                pending[sent] = found
        except Refusal as refusal:
            answers[sent] = refusal
    verdicts = check_posts([each.draft for each in pending.values()])
    for (sent, each), verdict in zip(pending.items(), verdicts, strict=True):
        try:
            answers[sent] = verdict if isinstance(verdict, Refusal) else _make(place, each, verdict)
        except Refusal as refusal:
            answers[sent] = refusal

    new = {sent: c for sent, c in answers.items() if isinstance(c, Comment) and not c.id}
    if len(new) > 1:
        with suppress(Refusal, *CLASHES):  # One of them cannot be saved; alone, it learns why.
            answers.update(_save(place, new))
            return answers
    return answers | {sent: _save_alone(place, sent, comment) for sent, comment in new.items()}


def _admit(place: _Place, sent: Submission) -> Comment | _Pending:
    key = _digest(sent.commenter, sent.idempotency_key) if sent.idempotency_key else None
    earlier = _find_earlier(sent.commenter, place.page_id, key)
    if earlier.sent_id:
        return access.get_comment(place.site.name, earlier.sent_id)
    parent_id = _find_parent_id(place, sent.parent) if sent.parent else None
    draft = Draft(sent.commenter, sent.text, sent.address)
    return _Pending(draft, render_draft(draft), parent_id, key, earlier)


def _make(place: _Place, pending: _Pending, verdict: Verdict) -> Comment:
    """A comment with no id yet, or the one that it repeats."""
    check_fits(pending.html)
    author, earlier = pending.draft.commenter, pending.earlier
    same = (pending.parent_id or root_id(place.page_id or ""), verdict.text)
    if earlier.latest_id and (earlier.latest_parent_id, earlier.latest_text) == same:
        return access.get_comment(place.site.name, earlier.latest_id)
    # Twins that race get one key even if they brought none, and the database takes only one.
    moment = earlier.latest_id or int(time.time() // REPEAT_WINDOW.total_seconds())
    return Comment(
        site_id=place.site.name,
        parent_id=pending.parent_id,
        author_id=author.id,
        author_name=author.name,
        author_badge=author.badge,
        text=verdict.text,
        html=pending.html,
        state=verdict.state,
        reason=verdict.reason,
        needs_mail=settings.MAIL_ENABLED,
        request_key=pending.key or _digest(author, moment, pending.parent_id, verdict.text),
    )


def _save_alone(place: _Place, sent: Submission, comment: Comment) -> Comment | Refusal:
    try:
        return _save(place, {sent: comment})[sent]
    except Refusal as refusal:
        return refusal
    except CLASHES:
        page_id = access.find_page_id(place.site.name, normalise_key(place.page))
        if twin_id := _find_earlier(sent.commenter, page_id, comment.request_key).sent_id:
            return access.get_comment(place.site.name, twin_id)
        raise


@transaction.atomic
def _save(place: _Place, new: dict[Submission, Comment]) -> dict[Submission, Comment]:
    """Saves copies, so that after a rollback the comments can be tried again."""
    first = next(iter(new))
    page_id = place.page_id or open_page(
        site=place.site, page=place.page, url=first.url, title=first.title
    )
    saved = {sent: copy.copy(comment) for sent, comment in new.items()}
    visible = [comment for comment in saved.values() if comment.state == State.VISIBLE]
    locked = tree.lock_page(page_id, visible=len(visible), numbers=len(saved))
    access.check_open(place.site, locked)
    tree.check_size(locked.last_number)
    for number, comment in enumerate(saved.values(), locked.last_number - len(saved) + 1):
        comment.page_id, comment.parent_id = page_id, comment.parent_id or root_id(page_id)
        # Dated under the lock, so that it cannot appear behind a reader's cursor.
        comment.id, comment.created = join_id(page_id, number), timezone.now()
        tree.attach(comment)
    events.invalidate_here(page_id)
    if visible:
        added = [present(to_row(comment)) for comment in visible]
        events.tell_readers(page_id, added=added, count=locked.visible)
    return saved


def _find_parent_id(place: _Place, parent_id: str) -> str:
    parents_page_id, number = split_id(parent_id)
    if number and parents_page_id == place.page_id:
        return parent_id  # `tree.attach` checks it, under the lock.
    parent = access.get_comment(place.site.name, parent_id)
    if parent.page_id != place.page_id:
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
