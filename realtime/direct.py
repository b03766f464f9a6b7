"""Writing ready-made bytes straight to uvicorn's transports.

This takes a third less CPU than ASGI's `send`, and is the only module that leans on the
server's internals. Under any other server both functions return None.
"""

import socket
from asyncio import Transport

from uvicorn.protocols.http.httptools_impl import RequestResponseCycle
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from core.hot import Receive
from realtime.frames import Frame
from realtime.loops import spawn
from realtime.viewers import Viewer

# A viewer who falls this far behind, first in the kernel and then in the process, is dropped.
KERNEL_BUFFER_BYTES = 64 * 1024
MAX_BEHIND_BYTES = 64 * 1024


def direct_socket(receive: Receive) -> Viewer | None:
    """For a WebSocket that has been accepted."""
    protocol = getattr(receive, "__self__", None)
    return _Socket(protocol) if isinstance(protocol, WebSocketsSansIOProtocol) else None


def direct_stream(receive: Receive) -> Viewer | None:
    """For a response whose headers have been sent."""
    cycle = getattr(receive, "__self__", None)
    is_chunked = isinstance(cycle, RequestResponseCycle) and cycle.chunked_encoding
    return _Stream(cycle) if cycle and is_chunked else None


class _Socket:
    __slots__ = ("protocol", "transport")

    def __init__(self, protocol: WebSocketsSansIOProtocol) -> None:
        self.protocol = protocol
        self.transport = _bounded(protocol.transport)

    def write(self, frame: Frame) -> None:
        transport = self.transport
        if transport.is_closing() or transport.get_write_buffer_size() > MAX_BEHIND_BYTES:
            transport.abort()  # A plain close would wait for ever on a peer that does not read.
        elif not self.protocol.close_sent:
            transport.write(frame.websocket)

    def close(self, code: int) -> None:
        spawn(self._close(code))

    async def _close(self, code: int) -> None:
        if self.transport.get_write_buffer_size():
            self.transport.abort()
        elif not (self.transport.is_closing() or self.protocol.close_sent):
            await self.protocol.send({"type": "websocket.close", "code": code, "reason": ""})


class _Stream:
    __slots__ = ("transport",)

    def __init__(self, cycle: RequestResponseCycle) -> None:
        self.transport = _bounded(cycle.transport)

    def write(self, frame: Frame) -> None:
        transport = self.transport
        if transport.is_closing() or transport.get_write_buffer_size() > MAX_BEHIND_BYTES:
            transport.abort()
        else:
            transport.write(frame.chunk)

    def close(self, code: int) -> None:
        if not self.transport.is_closing():
            self.transport.write(b"0\r\n\r\n")
            self.transport.close()


def _bounded(transport: Transport) -> Transport:
    """Left alone, the kernel would hold megabytes for each viewer who has stopped reading."""
    if not transport.is_closing():
        sock = transport.get_extra_info("socket")
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER_BYTES)
    return transport
