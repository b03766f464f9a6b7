"""Publishing over the channel layer, from any thread, without waiting for Redis.

`async_to_sync` would open a connection for each call and stall its caller whenever Redis does.
Instead one long-lived event loop per process sends the messages, in the order given.
"""

import asyncio
import atexit
import logging
import os
from collections.abc import Mapping
from concurrent.futures import Future, wait
from threading import Lock, Thread
from typing import Any

from cachetools import cached
from channels.layers import get_channel_layer
from django.db import transaction

from core.outages import REDIS_OUTAGES

logger = logging.getLogger(__name__)

# The log of events delivers it too, so a message that is later than this is better dropped.
GIVE_UP_SECONDS = 2

_unsent: set[Future[None]] = set()


def publish(group: str, message: Mapping[str, Any]) -> None:
    """Send plain data to every hub that listens to the group, at most once."""
    future = asyncio.run_coroutine_threadsafe(_send(group, message), _get_loop(os.getpid()))
    _unsent.add(future)
    future.add_done_callback(_finish)


def publish_on_commit(group: str, message: Mapping[str, Any]) -> None:
    transaction.on_commit(lambda: publish(group, message))


@atexit.register
def drain() -> None:
    """Wait for what has been published to leave, as a short-lived process must."""
    wait(_unsent.copy(), timeout=GIVE_UP_SECONDS)


async def _send(group: str, message: Mapping[str, Any]) -> None:
    async with asyncio.timeout(GIVE_UP_SECONDS):
        await get_channel_layer().group_send(group, {"group": group, "message": message})


def _finish(future: Future[None]) -> None:
    _unsent.discard(future)
    error = future.exception()
    if isinstance(error, (TimeoutError, *REDIS_OUTAGES)):
        logger.warning("Redis is away: a message was not published")
    elif error:
        logger.error("A message could not be published", exc_info=error)


@cached({}, lock=Lock())
def _get_loop(pid: int) -> asyncio.AbstractEventLoop:
    """One for each process id, because a forked worker does not inherit the thread."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name=f"publisher-{pid}", daemon=True).start()
    return loop
