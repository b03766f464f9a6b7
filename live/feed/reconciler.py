"""Periodically brings all of a process's feeds in line with the database and the viewer counts."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from typing import Protocol
from uuid import uuid4

from core.concurrency import threads
from core.concurrency.loops import per_loop, spawn
from core.outages import OUTAGES
from live import queries
from live.hearts import counters

logger = logging.getLogger(__name__)

ROUND_SECONDS = 2


class Reconciled(Protocol):
    video_id: str

    @property
    def viewers(self) -> Collection[object]: ...

    def compare(self, version: int | None, hearts: int) -> None: ...

    def set_audience(self, total: int) -> None: ...


class Reconciler:
    def __init__(self) -> None:
        self._feeds: set[Reconciled] = set()
        self._left: set[str] = set()
        self._writer = uuid4().hex
        # Apart, so that either service can be away without holding up the other's round.
        spawn(_repeat(self._compare_versions))
        spawn(_repeat(self._count_viewers))

    def add(self, feed: Reconciled) -> None:
        self._feeds.add(feed)

    def discard(self, feed: Reconciled) -> None:
        if feed in self._feeds:
            self._feeds.remove(feed)
            self._left.add(feed.video_id)

    async def _compare_versions(self) -> None:
        if feeds := list(self._feeds):
            found = await threads.run(queries.load_versions, [feed.video_id for feed in feeds])
            for feed in feeds:
                feed.compare(*found.get(feed.video_id, (None, 0)))

    async def _count_viewers(self) -> None:
        feeds = list(self._feeds)
        counts = dict.fromkeys(self._left, 0) | {feed.video_id: len(feed.viewers) for feed in feeds}
        self._left.clear()
        if counts:
            totals = await counters.report_viewers(writer=self._writer, viewers=counts)
            for feed in feeds:
                feed.set_audience(totals[feed.video_id])


async def _repeat(make_round: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(ROUND_SECONDS)
        try:
            await make_round()
        except OUTAGES:
            continue
        except Exception:
            logger.exception("A round of the feeds failed")


get_reconciler = per_loop(Reconciler)
