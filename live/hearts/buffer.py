"""Hearts counted in this process, on their way to Redis."""

import asyncio
from collections import Counter
from itertools import count
from uuid import uuid4

from redis import RedisError

from core.concurrency.loops import per_loop, spawn
from core.http.application import on_shutdown
from live.hearts import counters

FLUSH_SECONDS = 0.1
RETRY_SECONDS = 0.5


class HeartBuffer:
    def __init__(self) -> None:
        self._hearts: Counter[str] = Counter()
        self._writer = uuid4().hex
        self._sequence = count(1)
        self._flushing: asyncio.Task[None] | None = None

    def add_hearts(self, video_id: str, taps: int) -> None:
        self._hearts[video_id] += taps
        self._flushing = self._flushing or spawn(self._flush())

    async def drain(self) -> None:
        if self._flushing:
            await asyncio.wait([self._flushing], timeout=1)

    async def _flush(self) -> None:
        while self._hearts:
            await asyncio.sleep(FLUSH_SECONDS)
            hearts, self._hearts = self._hearts, Counter()
            sequence = next(self._sequence)
            while True:
                try:
                    await counters.add_hearts(writer=self._writer, sequence=sequence, hearts=hearts)
                    break
                except RedisError:
                    await asyncio.sleep(RETRY_SECONDS)
        self._flushing = None


get_heart_buffer = per_loop(HeartBuffer)


@on_shutdown
async def _drain() -> None:
    await get_heart_buffer().drain()
