"""The WebSocket transport: a Channels consumer that sits in a room."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec
from channels.exceptions import StopConsumer

from core.hot import Request
from core.hot.types import Message
from core.internals.channels import InlineConsumer
from core.outages import OUTAGES
from core.refusals import BadInput, Refusal, TooFast, TooLarge
from realtime.direct import direct_socket
from realtime.frames import MAX_FRAME_BYTES, Frame
from realtime.limits import Slot, TooManyConnections, take_connection_slot, take_unknown_page_slot
from realtime.rooms import Room
from realtime.viewers import TRY_AGAIN, AsgiViewer, Viewer

FindRoom = Callable[..., Awaitable[Room]]

MAX_FRAMES_PER_MINUTE = 60


class Hello(msgspec.Struct):
    token: str | None = None


class RoomSocket(InlineConsumer):
    """Mount as `RoomSocket.as_asgi(find_room=...)`.

    `find_room(request, **path_values)` returns a new room. A refusal closes the socket with 4000
    plus its status, which tells the client not to retry; an outage, or too many connections from
    one address, closes it with 1013. The reason is the refusal's code.
    """

    room: Room | None = None
    viewer: Viewer | None = None
    _slots: tuple[Slot, ...] = ()
    _minute = 0
    _frames = 0

    def __init__(self, find_room: FindRoom) -> None:
        self.find_room = find_room

    def clean_up(self) -> None:
        for slot in self._slots:
            slot.release()
        if self.room:
            if self.viewer:
                self.room.remove(self.viewer)
            self.room.leave()

    async def dispatch(self, message: Message) -> None:
        try:
            await super().dispatch(message)
        except Refusal as refusal:
            may_pass = refusal.status >= 500 or isinstance(refusal, TooManyConnections)
            await self._end(TRY_AGAIN if may_pass else 4000 + refusal.status, refusal.code)
        except OUTAGES:
            await self._end(TRY_AGAIN, "unavailable")

    async def connect(self) -> None:
        values = self.scope.get("url_route", {}).get("kwargs", {})
        request = Request(self.scope, self.base_receive)
        self._slots = (take_connection_slot(request.address),)
        room = await self.find_room(request, **values)
        if room.is_unknown_page:
            self._slots += (take_unknown_page_slot(request.address),)
        # Entered first, so that whatever is published after the handshake arrives.
        self.room = await room.enter()
        await self.accept()
        self.viewer = direct_socket(self.base_receive) or AsgiViewer(self.base_send, _text, _close)
        self.room.add(self.viewer)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        data = text_data or bytes_data or ""
        self._check_frame(len(data))
        try:
            hello = msgspec.json.decode(data, type=Hello)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise BadInput("bad_frame", 'A client may only send {"token"}.') from error
        if self.room and self.viewer:
            # An expired token or an outage costs the viewer their friends, not their feed.
            with suppress(Refusal, *OUTAGES):
                interests = await self.room.find_interests(hello.token) if hello.token else ()
                self.room.set_interests(self.viewer, interests)

    def _check_frame(self, size: int) -> None:
        if size > MAX_FRAME_BYTES:
            raise TooLarge(MAX_FRAME_BYTES)
        minute = int(time.monotonic() / 60)
        self._frames = self._frames + 1 if minute == self._minute else 1
        self._minute = minute
        if self._frames > MAX_FRAMES_PER_MINUTE:
            raise TooFast("too_fast", "Too many frames.", 60)

    async def _end(self, code: int, reason: str) -> None:
        if self.room and self.viewer:
            self.room.remove(self.viewer)
            self.viewer = None
        else:  # A browser can read a close code, but not a refused handshake.
            await self.accept()
        await self.close(code, reason)
        raise StopConsumer


def _text(frame: Frame) -> Message:
    return {"type": "websocket.send", "text": frame.json.decode()}


def _close(code: int) -> Message:
    return {"type": "websocket.close", "code": code}
