"""Two ways for many requests to share one trip to the database."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Sequence
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from cachetools import TTLCache

from core.caches import register_cache
from core.concurrency import threads
from core.concurrency.loops import spawn
from core.outages import OUTAGES, refuse_outage
from core.refusals import Refusal, Unavailable

T = TypeVar("T")
R = TypeVar("R")

MAX_BATCH = 500
MAX_WAITING = 20_000
MAX_WAIT_SECONDS = 5


class _Waiting(NamedTuple, Generic[T, R]):
    item: T
    answer: asyncio.Future[R | Exception]
    deadline: float


class Batcher(Generic[T, R]):
    """Runs a sync function on all that arrived during its last run: group commit.

    An item that comes alone goes at once, so batches grow only as the load does. Batchers that
    share a semaphore share that many threads.
    """

    def __init__(
        self,
        handle: Callable[[Sequence[T]], Sequence[R | Refusal]],
        most: int = MAX_BATCH,
        semaphore: asyncio.Semaphore | None = None,
    ) -> None:
        self._most = most
        self._handle = handle
        self._semaphore = semaphore or asyncio.Semaphore()
        self._waiting: deque[_Waiting[T, R]] = deque()
        self._running: asyncio.Task[None] | None = None

    async def submit(self, item: T) -> R:
        if len(self._waiting) >= MAX_WAITING:
            raise _overloaded()
        future: asyncio.Future[R | Exception] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(item, future, monotonic() + MAX_WAIT_SECONDS))
        self._running = self._running or spawn(self._run())
        if isinstance(answer := await future, Exception):
            raise answer
        return answer

    async def _run(self) -> None:
        while self._waiting:
            async with self._semaphore:
                while self._waiting and self._waiting[0].deadline < monotonic():
                    _answer(self._take(1), [_overloaded()])
                if batch := self._take(self._most):
                    await self._run_batch(batch)
        self._running = None

    async def _run_batch(self, batch: list[_Waiting[T, R]]) -> None:
        answers: Sequence[R | Exception]
        try:
            answers = await threads.run(self._handle, [each.item for each in batch])
        except OUTAGES as error:
            batch += self._take(MAX_WAITING)  # They would only wait to hear the same.
            answers = [refuse_outage(error)] * len(batch)
        except Exception as error:
            answers = [error] * len(batch)
        _answer(batch, answers)

    def _take(self, most: int) -> list[_Waiting[T, R]]:
        return [self._waiting.popleft() for _ in range(min(most, len(self._waiting)))]


def _answer(batch: Sequence[_Waiting[T, R]], answers: Sequence[R | Exception]) -> None:
    for waiting, answer in zip(batch, answers, strict=True):
        if not waiting.answer.cancelled():
            waiting.answer.set_result(answer)


def _overloaded() -> Unavailable:
    return Unavailable("overloaded", "The server is too busy. Try again in a moment.")


class SingleFlightCache(Generic[R]):
    """Loads each key once however many ask, and keeps the outcome for a moment."""

    def __init__(self, *, seconds: float, most: int) -> None:
        self._loads: TTLCache[Hashable, asyncio.Future[R]] = register_cache(TTLCache(most, seconds))

    async def get(self, key: Hashable, load: Callable[[], Awaitable[R]]) -> R:
        try:
            loading = self._loads[key]
        except KeyError:
            loading = self._loads[key] = asyncio.ensure_future(load())
        return await asyncio.shield(loading)
