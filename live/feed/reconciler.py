"""Periodically brings all of a process's feeds in line with the database and the viewer counts."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from typing import Protocol
from uuid import uuid4

from core.concurrency import threads
from core.concurrency.loops import per_loop, spawn
from core.outages import OUTAGES, REDIS_OUTAGES
from live import queries
from live.hearts import counters

logger = logging.getLogger(__name__)

ROUND_SECONDS = 2
# How long after Redis was last found away its subscriptions are trusted again.
RECOVERY_SECONDS = 8


class Reconciled(Protocol):
    video_id: str

    @property
    def viewers(self) -> Collection[object]: ...

    def compare(self, version: int | None, hearts: int) -> None: ...

    def look_for_comments(self) -> None: ...

    def set_audience(self, total: int) -> None: ...


class Reconciler:
    def __init__(self) -> None:
        self._feeds: set[Reconciled] = set()
        self._left: set[str] = set()
        self._writer = uuid4().hex
        self._redis_run = ""
        self._deaf_until = 0.0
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
                if time.monotonic() < self._deaf_until:
                    feed.look_for_comments()

    async def _count_viewers(self) -> None:
        feeds = list(self._feeds)
        counts = dict.fromkeys(self._left, 0) | {feed.video_id: len(feed.viewers) for feed in feeds}
        self._left.clear()
        if counts:
            await self._check_redis()
            totals = await counters.report_viewers(writer=self._writer, viewers=counts)
            for feed in feeds:
                feed.set_audience(totals[feed.video_id])

    async def _check_redis(self) -> None:
        """The channel layer says nothing when Redis is away, or has restarted between rounds."""
        with suppress(*REDIS_OUTAGES):
            before, self._redis_run = self._redis_run, await counters.read_run_id()
            if before in {"", self._redis_run}:
                return
        self._deaf_until = time.monotonic() + RECOVERY_SECONDS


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
