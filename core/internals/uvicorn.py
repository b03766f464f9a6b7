"""uvicorn's connections, below ASGI."""

from asyncio import TimerHandle, Transport

from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from core.hot import Receive, refusal_response
from core.http.bodies import STALL_BYTES, STALL_SECONDS, Stalled


class HttpProtocol(HttpToolsProtocol):
    """Hangs up on a client that stalls in a request: uvicorn only times the gap after an answer.

    A request that arrives in one piece sets no timer.
    """

    _timer: TimerHandle | None = None
    _bytes_since_timer = 0

    def connection_made(self, transport: Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        cycle = self.cycle
        is_whole = cycle and not cycle.more_body and not cycle.response_complete
        if is_whole or self not in self.connections:  # It may have become a WebSocket.
            if self._timer:
                self._stop_timer()
        elif self._timer:
            self._bytes_since_timer += len(data)
        else:
            self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._stop_timer()

    def _start_timer(self) -> None:
        self._bytes_since_timer = 0
        self._timer = self.loop.call_later(STALL_SECONDS, self._check_progress)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _check_progress(self) -> None:
        """A head gets one period, and so does the rest of a body that has been refused."""
        cycle = self.cycle
        if cycle and not cycle.response_complete:
            # While reading is paused, it is the client who waits for us.
            if self._bytes_since_timer >= STALL_BYTES or self.flow.read_paused:
                self._start_timer()
                return
            if not cycle.response_started and not self.transport.is_closing():
                self._refuse()
            cycle.disconnected = True
        self.transport.close()

    def _refuse(self) -> None:
        response = refusal_response(Stalled())
        headers = [*self.server_state.default_headers, *response.headers, (b"connection", b"close")]
        lines = [b"%b: %b\r\n" % header for header in headers]
        self.transport.writelines([STATUS_LINE[response.status], *lines, b"\r\n", response.body])


def find_transport(receive: Receive) -> Transport | None:
    """The open connection behind a request or a WebSocket, if bytes can be written to it as is.

    None under any other server, and when uvicorn itself speaks TLS.
    """
    owner = getattr(receive, "__self__", None)
    if not isinstance(owner, RequestResponseCycle | WebSocketsSansIOProtocol):
        return None
    transport = owner.transport
    is_plain = not transport.is_closing() and transport.get_extra_info("sslcontext") is None
    return transport if is_plain else None
