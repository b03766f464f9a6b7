"""The one check that every post and every edit passes, nested or live."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone

from core.db.sharding import update
from core.db.sql import execute
from core.refusals import BadInput, Refusal
from core.text import clean_text
from posting import spam
from posting.words import find_word
from sites import limits
from sites.access import check_may_take_part
from sites.addresses import hash_address
from sites.models import AddressHold, Commenter, Provider, Reason, Rules, State
from sites.names import is_blank

# Guests at one address share this many people's allowance, however many tokens they take.
GUESTS_PER_ADDRESS = 3

_LINK = re.compile(r"https?:|\bwww\.|\]\(|\]:|<[a-z][a-z0-9+.-]{1,31}:|<[^\s<>@]+@", re.IGNORECASE)
# Skipping locked rows, two batches with the same people cannot deadlock.
_WELCOME = """
    UPDATE sites_commenter SET is_newcomer = false
    WHERE site_id = %(site)s AND id = ANY(ARRAY(
        SELECT id FROM sites_commenter WHERE site_id = %(site)s AND id = ANY(%(ids)s::text[])
        FOR UPDATE SKIP LOCKED
    ))
    RETURNING id
"""


@dataclass
class Draft:
    """`rendered` is the text as readers will see it, where markup could hide a word."""

    commenter: Commenter
    text: str
    address: str
    live: bool = False
    rendered: str = ""

    @cached_property
    def address_hash(self) -> str:
        return hash_address(self.commenter.site, self.address)


class Verdict(NamedTuple):
    text: str
    state: State
    reason: str
    spam_score: float


def check_post(draft: Draft) -> Verdict:
    [result] = check_posts([draft])
    if isinstance(result, Refusal):
        raise result
    return result


def check_posts(drafts: Sequence[Draft]) -> list[Verdict | Refusal]:
    """A verdict or a refusal for each draft, in a fixed number of round trips."""
    refusals: dict[int, Refusal] = {}
    texts: dict[int, str] = {}
    for place, draft in enumerate(drafts):
        try:
            check_may_take_part(draft.commenter)
            texts[place] = _check_text(draft)
        except Refusal as refusal:
            refusals[place] = refusal

    used = [(place, limit) for place in texts for limit in _get_limits(drafts[place])]
    for (place, _), wait in zip(used, limits.use([limit for _, limit in used]), strict=True):
        if wait:
            refusals[place] = limits.too_fast(wait)
            texts.pop(place, None)

    held_addresses = _find_held_addresses([drafts[place] for place in texts])
    verdicts = {place: _judge(drafts[place], text, held_addresses) for place, text in texts.items()}
    _note_posters([(drafts[place], verdict) for place, verdict in verdicts.items()])
    return [refusals.get(place) or verdicts[place] for place in range(len(drafts))]


def _check_text(draft: Draft) -> str:
    site = draft.commenter.site
    text = clean_text(draft.text)
    # Leading spaces are Markdown, and a live comment is one line.
    text = " ".join(text.split()) if draft.live else text.lstrip("\n").rstrip()
    limit = site.max_live_length if draft.live else site.max_length
    if len(text) > limit:
        raise BadInput("too_long", f"That is {len(text):,} characters; the limit is {limit:,}.")
    if is_blank(text):
        raise BadInput("empty", "Write something first.")
    if not draft.commenter.role and (word := _find_listed(site.banned_words, text, draft)):
        raise BadInput("banned_word", f"This site does not allow “{word}”.")
    return text


def _find_listed(word_list: str, text: str, draft: Draft) -> str | None:
    return find_word(word_list, f"{text}\0{draft.rendered}") if word_list else None


def _get_limits(draft: Draft) -> list[limits.Limit]:
    commenter = draft.commenter
    most = commenter.site.posts_per_minute
    found = [limits.Limit(f"posts:{commenter.site_id}:{commenter.id}", most, 60)]
    if commenter.is_guest:
        found.append(limits.Limit(f"posts:{draft.address_hash}", most * GUESTS_PER_ADDRESS, 60))
    return found


def _find_held_addresses(drafts: Sequence[Draft]) -> set[str]:
    guests = [draft for draft in drafts if draft.commenter.is_guest]
    if not guests:
        return set()
    holds = AddressHold.objects.filter(
        site_id__in={draft.commenter.site_id for draft in guests},
        address_hash__in={draft.address_hash for draft in guests},
        until__gt=timezone.now(),
    )
    return set(holds.values_list("address_hash", flat=True))


def _judge(draft: Draft, text: str, held_addresses: set[str]) -> Verdict:
    commenter, site = draft.commenter, draft.commenter.site
    if commenter.role or commenter.trusted:
        return Verdict(text, State.VISIBLE, "", 0.0)
    is_guest = commenter.is_guest
    judgement = spam.judge(site, text)
    has_link = _LINK.search(text) is not None
    # A site vouches for its own users: only what it has taught the filter holds their plain text.
    is_vouched_for = commenter.provider == Provider.SSO and not has_link and not judgement.learned
    holds_links = site.hold_links == Rules.Links.EVERYONE or (
        is_guest and site.hold_links == Rules.Links.GUESTS
    )
    applies = (
        (Reason.ADDRESS, is_guest and draft.address_hash in held_addresses),
        (Reason.SPAM, judgement.hold and not is_vouched_for),
        (Reason.WORD, _find_listed(site.held_words, text, draft)),
        (Reason.LINK, has_link and holds_links),
        (Reason.NEWCOMER, site.hold_newcomers and commenter.is_newcomer),
        (Reason.GUEST, site.hold_guests and is_guest),
        (Reason.ALL, site.hold_all),
    )
    reason = next((reason.value for reason, does in applies if does), "")
    return Verdict(text, State.HELD if reason else State.VISIBLE, reason, judgement.score)


def _note_posters(posts: Sequence[tuple[Draft, Verdict]]) -> None:
    """Remember who is no longer a newcomer, and where a ban on a guest would have to apply."""
    published = defaultdict(set)
    for draft, verdict in posts:
        commenter = draft.commenter
        if commenter.is_newcomer and verdict.state == State.VISIBLE:
            published[commenter.site_id].add(commenter.id)
        if commenter.is_guest and commenter.address_hash != draft.address_hash:
            update(commenter, address_hash=draft.address_hash, address_seen=timezone.now())
    for site_id, ids in published.items():
        execute(_WELCOME, {"site": site_id, "ids": list(ids)})
