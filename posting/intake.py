"""Taking posts in, on the event loop.

Each place has a queue of its own and each site a few threads, so that a locked page or a flood
delays no other site. Whoever is refused again and again is answered late, and costs no thread.
"""

import asyncio
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import TTLCache

from core.caches import register_cache
from core.concurrency.batches import Batcher
from core.concurrency.loops import per_loop
from core.db.transactions import CONNECTIONS_PER_SITE
from core.hot import Request
from core.refusals import Refusal, TooFast, Unavailable
from posting.drafts import Draft
from posting.kinds import AnyKind
from posting.models import Post
from posting.pipeline import post_comments
from sites.access import check_belongs, check_origin
from sites.models import Commenter
from sites.tokens import bad_token, get_commenters, read_site_name

# As many as it may have transactions, so that no thread is spent on waiting for a turn.
THREADS_PER_SITE = CONNECTIONS_PER_SITE
# Within a minute, in one web worker. After the first in a row, a token is refused unread. After
# the second, refusals are answered late, and the address's other posts are not touched.
REFUSALS_PER_TOKEN = 60
REFUSALS_PER_ADDRESS = 300
REFUSAL_DELAY_SECONDS = 1.0


class Submission(NamedTuple):
    """`site` is the one that the request names, if it names any."""

    request: Request
    text: str
    site: str | None = None
    options: Mapping[str, str] = {}


class _RefusalCounts:
    def __init__(self) -> None:
        self._counters: TTLCache[Hashable, count[int]] = register_cache(TTLCache(100_000, 60))
        self.blocked: TTLCache[str, bool] = register_cache(TTLCache(100_000, 30))

    def add(self, key: Hashable) -> int:
        return next(self._counters.setdefault(key, count(1)))

    def reset(self, key: Hashable) -> None:
        self._counters.pop(key, None)


_get_refusals = per_loop(_RefusalCounts)
_get_queues = per_loop(WeakValueDictionary[tuple[str, ...], Batcher[Submission, Post]])
_get_semaphores = per_loop(WeakValueDictionary[str, asyncio.Semaphore])


async def submit(kind: AnyKind, place_name: str, submission: Submission) -> Post:
    """Returns once the comment is committed."""
    token, refusals = submission.request.token, _get_refusals()
    site_id = read_site_name(token)
    if token in refusals.blocked:
        await asyncio.sleep(REFUSAL_DELAY_SECONDS)
        wait = int(refusals.blocked.ttl)
        raise TooFast(
            "too_fast", f"That is too many refused in a row. Try again in {wait} s.", wait
        )
    try:
        post = await _get_queue(kind, site_id, place_name).submit(submission)
    except Unavailable:
        raise
    except Refusal:
        if refusals.add(token) >= REFUSALS_PER_TOKEN:
            refusals.blocked[token] = True
        if refusals.add((site_id, submission.request.address)) > REFUSALS_PER_ADDRESS:
            await asyncio.sleep(REFUSAL_DELAY_SECONDS)
        raise
    refusals.reset(token)
    return post


def _get_queue(kind: AnyKind, site_id: str, place_name: str) -> Batcher[Submission, Post]:
    queues, key = _get_queues(), (kind.name, site_id, place_name)
    if (queue := queues.get(key)) is None:
        threads = _get_semaphores().setdefault(site_id, asyncio.Semaphore(THREADS_PER_SITE))
        queue = queues[key] = Batcher(partial(_post, kind, place_name), kind.batch_size, threads)
    return queue


def _post(kind: AnyKind, place_name: str, batch: Sequence[Submission]) -> list[Post | Refusal]:
    authors = get_commenters(sent.request.token for sent in batch)
    admitted = [_admit(sent, authors.get(sent.request.token)) for sent in batch]
    drafts = [each for each in admitted if isinstance(each, Draft)]
    answers = iter(post_comments(kind, place_name, drafts) if drafts else ())
    return [each if isinstance(each, Refusal) else next(answers) for each in admitted]


def _admit(sent: Submission, author: Commenter | None) -> Draft | Refusal:
    if author is None:
        return bad_token()
    try:
        check_origin(author.site, sent.request.origin)
        if sent.site is not None:
            check_belongs(author, sent.site)
    except Refusal as refusal:
        return refusal
    key = sent.request.header(b"idempotency-key")
    return Draft(author, sent.text, sent.request.address, key, sent.options)
