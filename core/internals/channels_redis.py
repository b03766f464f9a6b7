"""One long-lived channel of channels-redis's pub/sub layer."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from redis import RedisError


async def listen(channel: str, deliver: Callable[[dict[str, Any]], None]) -> None:
    """Open a channel of the caller's naming, and deliver its messages for ever.

    The channel exists, and can join groups, from this coroutine's first step: only the first
    `receive` touches Redis, and it opens the channel even when that fails. `new_channel` would
    lose the name instead. Never cancel this, which the layer takes as the end of the channel.
    """
    layer = get_channel_layer()
    while True:
        with suppress(RedisError, OSError):
            deliver(await layer.receive(channel))
