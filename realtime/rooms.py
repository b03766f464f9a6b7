"""The viewers in this process who follow one group."""

import asyncio
from collections.abc import Collection, Iterable
from typing import Self

from core.concurrency.loops import per_loop, spawn
from core.metrics import VIEWERS
from realtime.frames import HEARTBEAT, Frame
from realtime.hub import Message, get_hub
from realtime.viewers import Viewer

# Keeps proxies from timing out, and shows a page, which cannot see pings, that the line is up.
HEARTBEAT_SECONDS = 10


class Room:
    """Relays each of the group's messages as one frame. A subclass can do more."""

    def __init__(self, group: str, *, is_unknown_page: bool = False) -> None:
        self.group = group
        self.is_unknown_page = is_unknown_page
        self.viewers: set[Viewer] = set()
        self._holders = 0
        self._is_silent = True

    async def enter(self) -> Self:
        """The room already open for this group, else this one. Call `leave` afterwards."""
        room = get_rooms().setdefault(self.group, self)
        assert isinstance(room, type(self))  # noqa: S101
        if room is self:
            self._opening = asyncio.create_task(self._open())
            self._heartbeat = spawn(self._beat())
        room._holders += 1
        try:
            await asyncio.shield(room._opening)
        except BaseException:
            room.leave()
            raise
        return room

    def leave(self) -> None:
        self._holders -= 1
        if not self._holders:
            del get_rooms()[self.group]
            self._heartbeat.cancel()
            self._opening.add_done_callback(lambda _: self.close())

    async def prepare(self) -> None:
        """Runs once, after subscribing and before the first viewer. It may raise a refusal."""

    def close(self) -> None:
        get_hub().unsubscribe(self.group, self.on_message)

    def on_message(self, message: Message) -> None:
        self.broadcast(Frame(message), self.viewers)

    def add(self, viewer: Viewer) -> None:
        self.viewers.add(viewer)
        VIEWERS.inc()

    def remove(self, viewer: Viewer) -> None:
        self.viewers.remove(viewer)
        VIEWERS.dec()

    async def find_interests(self, token: str) -> Collection[str]:
        """What the token's holder cares for most, in a room that tells viewers apart."""
        return ()

    def set_interests(self, viewer: Viewer, interests: Collection[str]) -> None:
        """Replace what `find_interests` last found for this viewer."""

    def broadcast(self, frame: Frame, viewers: Iterable[Viewer]) -> None:
        self._is_silent = False
        for viewer in viewers:
            viewer.write(frame)

    async def _open(self) -> None:
        await get_hub().subscribe(self.group, self.on_message)
        await self.prepare()

    async def _beat(self) -> None:
        while True:
            self._is_silent = True
            await asyncio.sleep(HEARTBEAT_SECONDS)
            if self._is_silent:
                self.broadcast(HEARTBEAT, self.viewers)


get_rooms = per_loop(dict[str, Room])
