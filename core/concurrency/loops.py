"""State and background work that belong to the running event loop."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextvars import Context
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

T = TypeVar("T")

logger = logging.getLogger(__name__)

_tasks: set[asyncio.Task[None]] = set()  # The loop itself holds tasks only weakly.


def per_loop(make: Callable[[], T]) -> Callable[[], T]:
    """A getter for the one object that `make` builds for each event loop."""
    made: WeakKeyDictionary[asyncio.AbstractEventLoop, T] = WeakKeyDictionary()

    def get() -> T:
        loop = asyncio.get_running_loop()
        if loop not in made:
            made[loop] = make()
        return made[loop]

    return get


def spawn(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Run in the background, apart from the request that happened to start it."""
    task = asyncio.create_task(work, context=Context())
    _tasks.add(task)
    task.add_done_callback(_finish)
    return task


def _finish(task: asyncio.Task[None]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and (error := task.exception()):
        logger.error("A background task failed", exc_info=error)
