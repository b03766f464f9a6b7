"""Writing ready-made bytes straight to uvicorn's sockets.

This costs far less CPU than ASGI's `send`. Where it cannot be done, both functions return None.
"""

import os
import socket
from asyncio import Transport

from core.hot import Receive
from core.internals.uvicorn import find_transport
from realtime.frames import Frame, close_frame
from realtime.viewers import Viewer

# A viewer who falls this far behind, first in the kernel and then in the process, is dropped.
KERNEL_BUFFER_BYTES = 64 * 1024
MAX_BEHIND_BYTES = 64 * 1024


def direct_socket(receive: Receive) -> Viewer | None:
    """For a WebSocket that has been accepted."""
    transport = find_transport(receive)
    return _Socket(transport) if transport else None


def direct_stream(receive: Receive) -> Viewer | None:
    """For a chunked response whose headers have been sent."""
    transport = find_transport(receive)
    return _Stream(transport) if transport else None


class _Line:
    __slots__ = ("_file", "_transport")

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        sock = transport.get_extra_info("socket")
        self._file: int = sock.fileno()
        # Left alone, the kernel would hold megabytes for each viewer who has stopped reading.
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER_BYTES)

    def _put(self, data: bytes) -> None:
        transport = self._transport
        # Once a transport is closing, its file number may become someone else's.
        if (
            transport.is_closing()
            or (behind := transport.get_write_buffer_size()) > MAX_BEHIND_BYTES
        ):
            transport.abort()  # A plain close would wait for ever on a peer that does not read.
            return
        try:
            sent = 0 if behind else os.write(self._file, data)
        except OSError:
            sent = 0  # The transport knows how to wait for a full socket, and to end a dead one.
        if sent < len(data):
            transport.write(data[sent:])

    def _end(self, goodbye: bytes) -> None:
        self._put(goodbye)
        self._transport.close()


class _Socket(_Line):
    __slots__ = ()

    def write(self, frame: Frame) -> None:
        self._put(frame.websocket)

    def close(self, code: int) -> None:
        self._end(close_frame(code))


class _Stream(_Line):
    __slots__ = ()

    def write(self, frame: Frame) -> None:
        self._put(frame.chunk)

    def close(self, code: int) -> None:
        self._end(b"0\r\n\r\n")
