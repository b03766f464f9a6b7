"""Subscribes once per process and dispatches channel-layer messages to rooms.

The hub subscribes to a group when it gains its first listener here, and leaves after the last.
Pub/sub loses messages silently, so those that matter are also delivered from the log of events.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from cachetools import FIFOCache
from channels.layers import get_channel_layer
from redis import RedisError

from core.concurrency.loops import per_loop, spawn
from core.internals.channels_redis import listen

logger = logging.getLogger(__name__)

Message = dict[str, Any]
Listener = Callable[[Message], None]

RETRY_SECONDS = 0.5
PATIENCE_SECONDS = 0.25
REMEMBERED_MESSAGES = 10_000


class Hub:
    def __init__(self) -> None:
        self.listeners: dict[str, set[Listener]] = {}
        self._listening_since: dict[str, float] = {}
        self._delivered: FIFOCache[tuple[str, int], None] = FIFOCache(REMEMBERED_MESSAGES)
        self._layer = get_channel_layer()
        self._channel = f"hub.{uuid4().hex}"
        self._syncing: dict[str, asyncio.Task[None]] = {}
        spawn(listen(self._channel, lambda envelope: self.deliver(**envelope)))

    async def subscribe(self, group: str, listener: Listener) -> None:
        """Call the listener with each message. With Redis away, return and keep trying."""
        if group not in self.listeners:
            self.listeners[group] = set()
            self._listening_since[group] = time.monotonic()
            self._start_sync(group)
        self.listeners[group].add(listener)
        if task := self._syncing.get(group):
            await asyncio.wait([task], timeout=PATIENCE_SECONDS)

    def unsubscribe(self, group: str, listener: Listener) -> None:
        self.listeners[group].remove(listener)
        if not self.listeners[group]:
            del self.listeners[group], self._listening_since[group]
            self._start_sync(group)

    def was_listening(self, group: str, moment: float) -> bool:
        """Whether the group has had listeners here since this `time.monotonic()`."""
        return group in self._listening_since and self._listening_since[group] <= moment

    def deliver(self, group: str, message: Message) -> None:
        """A message with an `id` reaches the listeners once, however often it comes."""
        if "id" in message:
            if (group, message["id"]) in self._delivered:
                return
            self._delivered[group, message["id"]] = None
        for listener in tuple(self.listeners.get(group, ())):
            try:
                listener(message)
            except Exception:
                logger.exception("A listener failed")

    def _start_sync(self, group: str) -> None:
        if group not in self._syncing:
            self._syncing[group] = spawn(self._sync(group))

    async def _sync(self, group: str) -> None:
        """Make Redis agree with `listeners`, which may change while this waits."""
        subscribed = None
        while subscribed != (wanted := group in self.listeners):
            change = self._layer.group_add if wanted else self._layer.group_discard
            try:
                await change(group, self._channel)
                subscribed = wanted
            except (RedisError, OSError):
                subscribed = None
                await asyncio.sleep(RETRY_SECONDS)
        del self._syncing[group]


get_hub = per_loop(Hub)
