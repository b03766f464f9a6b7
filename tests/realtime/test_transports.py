"""Each test runs on the direct write and on plain ASGI, which is what Daphne gets."""

import socket
from contextlib import closing, suppress
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from websockets.exceptions import ConnectionClosed

from core import hot
from core.refusals import Missing, Unavailable
from realtime import rooms, sockets, streams, viewers
from realtime.publish import publish
from realtime.rooms import Room
from tests.realtime.clients import Socket, Stream, serving

OPEN = {}


class NotedRoom(Room):
    async def prepare(self):
        OPEN[self.group] = self

    def close(self):
        super().close()
        del OPEN[self.group]


async def find_room(request, group):
    refusals = {"missing": Missing("x", "x"), "away": Unavailable("x", "x")}
    if group in refusals:
        raise refusals[group]
    return NotedRoom(group)


@pytest.fixture(scope="module", params=["direct", "asgi"])
def url(request):
    routes = [
        hot.socket("/{group}/ws", sockets.RoomSocket.as_asgi(find_room=find_room)),
        hot.mount("GET", "/{group}/sse", streams.room_stream(find_room)),
    ]
    router = hot.Router(routes, otherwise=None)

    async def disguised(scope, receive, send):
        await router(scope, lambda: receive(), send)  # noqa: PLW0108

    with serving(router if request.param == "direct" else disguised, lifespan="off") as url:
        yield url


@pytest.fixture
def group():
    return uuid4().hex


@pytest.mark.parametrize(("kind", "path"), [(Socket, "ws"), (Stream, "sse")])
def test_messages_arrive_in_order_and_as_text(url, group, kind, path, wait_for):
    texts = ["a\n\ndata: b", "é" * 200, "x" * 40_000, *map(str, range(20))]
    with closing(kind(f"{url}/{group}/{path}")) as client:
        for text in texts:
            publish(group, {"comments": [{"text": text}]})
        publish(group, {"count": 3})

        assert client.next("count") == 3
        assert client.texts == texts
    wait_for(lambda: group not in OPEN)


def test_uvicorn_gets_the_direct_write(url, group, request, wait_for):
    with closing(Socket(f"{url}/{group}/ws")), closing(Stream(f"{url}/{group}/sse")):
        wait_for(lambda: len(OPEN[group].viewers) == 2)
        modules = {type(viewer).__module__ for viewer in OPEN[group].viewers}

    is_direct = request.node.callspec.params["url"] == "direct"
    assert modules == {"realtime.direct" if is_direct else "realtime.viewers"}


@pytest.mark.parametrize(("kind", "path"), [(Socket, "ws"), (Stream, "sse")])
def test_a_silent_room_sends_heartbeats(url, group, kind, path, monkeypatch):
    monkeypatch.setattr(rooms, "HEARTBEAT_SECONDS", 0.02)
    with closing(kind(f"{url}/{group}/{path}")) as client:
        assert client.read() == {}


@pytest.mark.parametrize(("name", "code"), [("missing", 4404), ("away", 1013)])
def test_close_codes_say_whether_to_retry(url, name, code):
    assert Socket(f"{url}/{name}/ws").close_code() == code


@pytest.mark.parametrize(
    ("frames", "code"),
    [
        (["x" * 5000], 4413),
        (["{}"] * 130, 4429),
        (["not json"], 4400),
        ([b"\xff"], 4400),
        (['{"token": 3}'], 4400),
        (['{"a":' + "[" * 4000], 4400),
    ],
)
def test_what_a_client_sends_is_limited(url, group, frames, code):
    client = Socket(f"{url}/{group}/ws")
    with suppress(ConnectionClosed):
        for frame in frames:
            client.socket.send(frame)

    assert client.close_code() == code


@pytest.mark.parametrize("path", ["ws", "sse"])
def test_a_viewer_who_stops_reading_is_dropped_and_slows_no_one(
    url, group, path, wait_for, monkeypatch
):
    monkeypatch.setattr(viewers, "MAX_WAITING_FRAMES", 8)
    upgrade = (
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    )
    head = f"GET /{group}/{path} HTTP/1.1\r\nHost: x\r\n{upgrade if path == 'ws' else ''}\r\n"
    with socket.socket() as stuck, closing(Socket(f"{url}/{group}/ws")) as reader:
        stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stuck.connect(("127.0.0.1", urlsplit(url).port))
        stuck.sendall(head.encode())
        wait_for(lambda: len(OPEN[group].viewers) == 2)

        sent = 0
        while len(OPEN[group].viewers) == 2:
            sent += 1
            assert sent < 400
            publish(group, {"number": sent, "padding": "x" * 50_000})
            assert reader.next("number") == sent
