"""A site's rules, as they apply to every post and edit. The drafts of a batch are of one site."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from django.utils import timezone

from core.db.sharding import update
from core.refusals import BadInput
from core.text import clean_text
from posting import spam
from posting.drafts import Draft, for_each, unanswered
from posting.kinds import AnyKind
from posting.models import Reason, State
from posting.words import find_word
from sites import limits
from sites.access import check_may_take_part
from sites.bans import find_held_addresses
from sites.limits import Limit
from sites.models import Provider, Rules, Site
from sites.names import is_blank

_LINK = re.compile(r"https?:|\bwww\.|\]\(|\]:|<[a-z][a-z0-9+.-]{1,31}:|<[^\s<>@]+@", re.IGNORECASE)


def check_edit(kind: AnyKind, draft: Draft) -> None:
    """The steps of a post that are not about its place."""
    check_cheaply(kind, draft)
    take_allowances([draft], lambda _: [])
    for_each([draft], partial(render, kind))
    if isinstance(draft.answer, Exception):
        raise draft.answer
    judge(draft.author.site, [draft])


def check_cheaply(kind: AnyKind, draft: Draft) -> None:
    """Whatever needs no query and no rendering. It leaves the text as it will be saved."""
    check_may_take_part(draft.author)
    draft.text = text = kind.trim(clean_text(draft.text))
    if len(text) > (limit := kind.get_max_length(draft.author.site)):
        detail = f"That is {len(text):,} characters; the limit is {limit:,}."
        raise BadInput("too_long", detail, length=len(text), limit=limit)
    if is_blank(text):
        raise BadInput("empty", "Write something first.")
    _check_words(draft, text)


def take_allowances(drafts: Sequence[Draft], get_more: Callable[[Draft], list[Limit]]) -> None:
    """Count each against the site's limits and `get_more`. Staff have none."""
    limited = [draft for draft in unanswered(drafts) if not draft.author.role]
    for draft in limited:
        most = draft.author.site.posts_per_minute
        own = Limit(f"posts:{draft.author.site_id}:{draft.author.id}", most, 60)
        draft.limits = [*get_more(draft), own, *share_by_address(draft, "posts", most, 60)]
    for draft, refusal in zip(limited, limits.take([d.limits for d in limited]), strict=True):
        draft.answer = refusal


def share_by_address(draft: Draft, name: str, most: int, seconds: int) -> list[Limit]:
    """For a guest, the limit that all guests at their address share, whatever tokens they take."""
    if not draft.address_hash:
        return []
    most *= draft.author.site.guests_per_address
    detail = "Guests on your network have posted a lot just now. Signing in lifts this limit."
    return [Limit(f"{name}:{draft.address_hash}", most, seconds, "shared_address", detail)]


def render(kind: AnyKind, draft: Draft) -> None:
    kind.render(draft)
    _check_words(draft, draft.rendered)


def judge(site: Site, drafts: Sequence[Draft]) -> None:
    """Decide which are held, and why."""
    held_addresses = find_held_addresses(site.name, {d.address_hash for d in drafts} - {""})
    for draft in drafts:
        author = draft.author
        if draft.address_hash not in {"", author.address_hash}:  # Where a ban would have to apply.
            update(author, address_hash=draft.address_hash, address_seen=timezone.now())
        if not (author.role or author.trusted):
            _judge(site, draft, is_address_held=draft.address_hash in held_addresses)


def _check_words(draft: Draft, text: str) -> None:
    if text and not draft.author.role and (word := find_word(draft.author.site.banned_words, text)):
        raise BadInput("banned_word", f"This site does not allow “{word}”.", word=word)


def _judge(site: Site, draft: Draft, *, is_address_held: bool) -> None:
    author, is_guest = draft.author, draft.author.is_guest
    judgement = spam.judge(site, draft.text)
    has_link = _LINK.search(draft.text) is not None
    # A site vouches for its own users: only what it has taught the filter holds their plain text.
    is_vouched_for = author.provider == Provider.SSO and not has_link and not judgement.learned
    holds_links = site.hold_links == Rules.Links.EVERYONE or (
        is_guest and site.hold_links == Rules.Links.GUESTS
    )
    applies = (
        (Reason.ADDRESS, is_address_held),
        (Reason.SPAM, judgement.hold and not is_vouched_for),
        (Reason.WORD, find_word(site.held_words, f"{draft.text}\0{draft.rendered}")),
        (Reason.LINK, has_link and holds_links),
        (Reason.NEWCOMER, site.hold_newcomers and author.is_newcomer),
        (Reason.GUEST, site.hold_guests and is_guest),
        (Reason.ALL, site.hold_all),
    )
    draft.reason = next((reason.value for reason, does in applies if does), "")
    draft.state = State.HELD if draft.reason else State.VISIBLE
    draft.spam_score = judgement.score
