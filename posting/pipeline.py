"""The way of every comment from a draft to the database. Posts to one place share the trip."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import cast
from uuid import UUID

from core.db.sql import CLASHES, execute
from core.db.transactions import site_transaction
from core.refusals import BadInput, Refusal, Unavailable
from events.log import append
from posting import checks
from posting.authors import take_snapshot
from posting.drafts import Draft, for_each, unanswered
from posting.kinds import AnyKind, Place
from posting.models import Post, State
from posting.posts import make_state_event
from sites import limits
from sites.rechecks import recheck_people

MAX_KEY_CHARACTERS = 255

_EARLIER = """
    SELECT request_key, id FROM {table}
    WHERE {place} = %s AND request_key = ANY(string_to_array(%s, ' ')::uuid[])
"""
# Skipping locked rows, two batches with the same people cannot deadlock.
_WELCOME = """
    UPDATE sites_commenter SET is_newcomer = false
    WHERE site_id = %(site)s AND id = ANY(ARRAY(
        SELECT id FROM sites_commenter
        WHERE site_id = %(site)s AND id = ANY(string_to_array(%(ids)s, ' '))
        FOR UPDATE SKIP LOCKED
    ))
    RETURNING id
"""


class _AuthorsRefused(Exception):
    """Rolls a batch back, to be saved again without those who may no longer post."""


def post_comments(kind: AnyKind, place_name: str, drafts: Sequence[Draft]) -> list[Post | Refusal]:
    """An answer for each draft of one site's people. A retry is answered with its first comment."""
    site = drafts[0].author.site
    try:
        place = kind.get_place(site, place_name)
    except Refusal as refusal:
        return [refusal] * len(drafts)

    for_each(drafts, partial(_read_key, kind, place))
    for_each(drafts, partial(checks.check_cheaply, kind))
    for_each(drafts, partial(kind.admit, place))
    originals = _find_originals(drafts)
    new = list(dict.fromkeys(originals.values()))
    checks.take_allowances(new, partial(kind.get_limits, place))
    for_each(new, partial(checks.render, kind))
    if new := unanswered(new):
        checks.judge(site, new)
        kind.score(place, new)
        try:
            _save(kind, place_name, place, new)
        finally:
            if unsaved := [draft for draft in new if not isinstance(draft.answer, Post)]:
                limits.give_back(limit for draft in unsaved for limit in draft.limits)
    # A retry is noticed only when it clashes or is refused, which spares every other post a query.
    _answer_retries(kind, place, [draft for draft in drafts if isinstance(draft.answer, Refusal)])
    return [cast("Post | Refusal", originals.get(draft, draft).answer) for draft in drafts]


def post_comment(kind: AnyKind, place_name: str, draft: Draft) -> Post:
    [answer] = post_comments(kind, place_name, [draft])
    if isinstance(answer, Refusal):
        raise answer
    return answer


def _read_key(kind: AnyKind, place: Place, draft: Draft) -> None:
    if len(draft.idempotency_key) > MAX_KEY_CHARACTERS:
        detail = f"Idempotency-Key: At most {MAX_KEY_CHARACTERS} characters."
        raise BadInput("invalid", detail, limit=MAX_KEY_CHARACTERS)
    if draft.idempotency_key:
        draft.request_key = kind.digest_key(place, draft)


def _answer_retries(kind: AnyKind, place: Place, drafts: Sequence[Draft]) -> None:
    keys = " ".join(draft.request_key.hex for draft in drafts if draft.request_key)
    if not (keys and place.id):
        return
    sql = _EARLIER.format(table=kind.model._meta.db_table, place=kind.model.split_by)
    if ids := dict(execute(sql, [place.id, keys])):
        found = kind.select(None).filter(**{kind.model.split_by: place.id}).in_bulk(ids.values())
        for draft in drafts:
            draft.answer = found.get(ids.get(draft.request_key), draft.answer)


def _find_originals(drafts: Sequence[Draft]) -> dict[Draft, Draft]:
    """For each draft that is still open, the first in the batch with its key."""
    firsts: dict[UUID | Draft, Draft] = {}
    return {each: firsts.setdefault(each.request_key or each, each) for each in unanswered(drafts)}


def _save(kind: AnyKind, place_name: str, place: Place, drafts: list[Draft]) -> None:
    """Answer every draft. One that cannot be saved is set aside, and the rest are tried again."""
    while drafts := unanswered(drafts):
        try:
            _commit(kind, place, drafts)
        except _AuthorsRefused:
            continue
        except CLASHES:  # A retry has overtaken its original, in another process.
            place = kind.get_place(drafts[0].author.site, place_name)
            _answer_retries(kind, place, drafts)
            if unanswered(drafts) == drafts:
                raise
        except Refusal as refusal:
            is_for_all = len(drafts) == 1 or isinstance(refusal, Unavailable)
            for draft in drafts:
                if is_for_all:
                    draft.answer = refusal
                else:
                    _save(kind, place_name, place, [draft])


def _commit(kind: AnyKind, place: Place, drafts: Sequence[Draft]) -> None:
    site_id = drafts[0].author.site_id
    posts = {draft: _build(kind, draft) for draft in drafts}
    with site_transaction(site_id, place.id):
        kind.save(place, list(posts.values()))
        if refusals := recheck_people(site_id, {draft.author.id for draft in drafts}):
            for draft in drafts:
                draft.answer = refusals.get(draft.author.id)
            raise _AuthorsRefused
        _welcome_authors(site_id, drafts)
        _append_events(kind, posts)
    for draft, post in posts.items():
        draft.answer = post


def _build(kind: AnyKind, draft: Draft) -> Post:
    post: Post = kind.model(
        site_id=draft.author.site_id,
        text=draft.text,
        state=draft.state,
        reason=draft.reason,
        request_key=draft.request_key,
        **take_snapshot(draft.author).to_columns(),
        **draft.columns,
    )
    return post


def _welcome_authors(site_id: str, drafts: Sequence[Draft]) -> None:
    """Only a published comment ends being a newcomer."""
    if ids := {d.author.id for d in drafts if d.author.is_newcomer and d.state == State.VISIBLE}:
        execute(_WELCOME, {"site": site_id, "ids": " ".join(ids)})


def _append_events(kind: AnyKind, posts: dict[Draft, Post]) -> None:
    by_state: defaultdict[str, dict[Draft, Post]] = defaultdict(dict)
    for draft, post in posts.items():
        by_state[post.state][draft] = post
    for state, saved in by_state.items():
        event = make_state_event(list(saved.values()))
        event.preview = kind.preview(saved) if state == State.VISIBLE else None
        append(event)
