"""A thread's part in posting: admitting a draft to a page, and attaching it to the tree."""

import time
from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

import msgspec
from django.utils import timezone

from comments import access, markup, tree
from comments.actions.pages import adopt_description, create_page, read_description
from comments.ids import join_id, no_such_comment, root_id, split_id
from comments.models import Comment
from core.db.sql import execute
from core.refusals import BadInput
from posting.drafts import Draft
from posting.models import State
from sites.models import Site

REPEAT_WINDOW = timedelta(minutes=10)
# Any comment fits on a screen, with room to spare.
MAX_HTML_BYTES = 90_000

_SURROUNDINGS = """
    SELECT closed, page.created, count > 0,
        (SELECT state FROM comments_comment WHERE page_id = %(page)s AND id = %(parent)s),
        latest.*
    FROM comments_page page LEFT JOIN (
        SELECT id, parent_id, text FROM comments_comment
        WHERE page_id = %(page)s AND author_id = %(author)s AND created > %(since)s
        ORDER BY created DESC LIMIT 1
    ) latest ON true
    WHERE page.id = %(page)s AND merged_into_id IS NULL
"""


class NamedPage(NamedTuple):
    """A page as its site names it. It has no id until its first comment is saved."""

    site: Site
    key: str
    id: str


def get_page(site: Site, key: str) -> NamedPage:
    if not (page_id := access.find_page_id(site.name, key)):
        access.check_key_on_site(site, key)
    return NamedPage(site, key, page_id or "")


def digest(draft: Draft, *parts: object) -> UUID:
    return UUID(bytes=sha256(repr((draft.author.id, *parts)).encode()).digest()[:16])


def admit(page: NamedPage, draft: Draft) -> None:
    """A repeat of the author's last comment in the same place is answered with that comment."""
    parent = draft.options.get("parent")
    draft.columns["parent_id"] = parent_id = _find_parent_id(page, parent) if parent else None
    has_comments, latest_id = False, None
    if page.id:
        since = timezone.now() - REPEAT_WINDOW
        asked = {"page": page.id, "parent": parent_id, "author": draft.author.id, "since": since}
        if not (rows := execute(_SURROUNDINGS, asked)):
            raise tree.page_moved()
        [(closed, created, has_comments, parent_state, latest_id, *latest)] = rows
        if latest == [parent_id or root_id(page.id), draft.text]:
            draft.answer = access.get_comment(page.site.name, latest_id)
            return
        access.check_open(page.site, closed, created)
        if parent_id and parent_state != State.VISIBLE:
            raise tree.gone() if parent_state else no_such_comment()
    if not has_comments:
        sent = (draft.options.get(name, "") for name in ("page", "url", "title"))
        draft.columns["page_url"], draft.columns["page_title"] = read_description(page.site, *sent)
    # Twins that race get one key even if they brought none, and the database takes only one.
    moment = latest_id or int(time.time() // REPEAT_WINDOW.total_seconds())
    draft.request_key = draft.request_key or digest(draft, moment, parent_id, draft.text)


def render(draft: Draft) -> None:
    draft.columns["html"] = html = markup.render(draft.text)
    if len(msgspec.json.encode(html)) > MAX_HTML_BYTES:
        raise BadInput("too_long", "That has too much formatting to show. Shorten it.")
    if draft.author.site.banned_words or draft.author.site.held_words:
        draft.rendered = markup.to_text(html)


def save(page: NamedPage, comments: Sequence[Comment]) -> None:
    page_id = page.id or create_page(page.site, page.key)
    visible = [comment for comment in comments if comment.state == State.VISIBLE]
    locked = tree.lock_page(page_id, visible=len(visible), numbers=len(comments))
    access.check_open(page.site, locked.closed, locked.created)
    tree.check_size(locked.last_number)
    for number, comment in enumerate(comments, locked.last_number - len(comments) + 1):
        comment.page_id, comment.parent_id = page_id, comment.parent_id or root_id(page_id)
        # Dated under the lock, so that it cannot appear behind a reader's cursor.
        comment.id, comment.created = join_id(page_id, number), timezone.now()
        tree.attach(comment)
    if visible and locked.visible == len(visible):
        adopt_description(visible[0])


def _find_parent_id(page: NamedPage, parent_id: str) -> str:
    parents_page_id, number = split_id(parent_id)
    if number and parents_page_id == page.id:
        return parent_id
    parent = access.get_comment(page.site.name, parent_id)
    if parent.page_id != page.id:
        raise BadInput("wrong_page", "The comment being replied to is on another page.")
    return parent.id
