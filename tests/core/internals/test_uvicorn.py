from contextlib import closing

import httpx

from core.internals.uvicorn import find_transport
from realtime.frames import Frame
from tests.realtime.clients import Socket, serving

HELLO = Frame({"text": "hello"})


async def greet_below_asgi(scope, receive, send):
    await receive()
    if scope["type"] == "websocket":
        await send({"type": "websocket.accept"})
        find_transport(receive).write(HELLO.websocket)
        await receive()
    else:
        await send({"type": "http.response.start", "status": 200})
        find_transport(receive).write(HELLO.chunk)
        await send({"type": "http.response.body"})


def test_bytes_can_follow_a_handshake_or_the_head_of_a_chunked_answer():
    with serving(greet_below_asgi, lifespan="off") as url, closing(Socket(url)) as client:
        assert client.read() == HELLO.data
        assert httpx.get(url, trust_env=False).content == HELLO.events


def test_another_server_has_no_transport():
    assert find_transport(lambda: None) is None
