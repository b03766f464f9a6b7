"""One open connection, as a room sees it, and the way to write to one on any ASGI server."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from core.concurrency.loops import spawn
from core.hot.types import Message, Send
from realtime.frames import Frame

MAX_WAITING_FRAMES = 256
TRY_AGAIN = 1013  # A WebSocket close code.


class Viewer(Protocol):
    """Neither method waits or raises, so no viewer can hold up the others."""

    def write(self, frame: Frame) -> None: ...

    def close(self, code: int) -> None: ...


class AsgiViewer:
    """Queues for ASGI's `send`, which may wait on the socket. Make it in the handler's task."""

    def __init__(
        self, send: Send, wrap: Callable[[Frame], Message], ending: Callable[[int], Message]
    ) -> None:
        self._send = send
        self._wrap = wrap
        self._ending = ending
        self._waiting: deque[Message] = deque()
        self._sender: asyncio.Task[None] | None = None
        self._closed = False
        self._handler = asyncio.current_task()

    def write(self, frame: Frame) -> None:
        if len(self._waiting) < MAX_WAITING_FRAMES:
            self._queue(self._wrap(frame))
        elif self._handler and self._sender and not self._closed:
            # No goodbye can reach this peer. When its handler ends, the server hangs up.
            self._closed = True
            self._sender.cancel()
            self._handler.cancel()

    def close(self, code: int) -> None:
        self._queue(self._ending(code))
        self._closed = True

    def _queue(self, message: Message) -> None:
        if not self._closed:
            self._waiting.append(message)
            self._sender = self._sender or spawn(self._drain())

    async def _drain(self) -> None:
        with suppress(OSError):  # How ASGI says that the peer has gone.
            while self._waiting:
                await self._send(self._waiting.popleft())
            self._sender = None
