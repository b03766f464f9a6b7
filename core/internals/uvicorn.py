"""uvicorn's connections, below ASGI."""

from asyncio import Transport

from uvicorn.protocols.http.httptools_impl import RequestResponseCycle
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from core.hot import Receive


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
