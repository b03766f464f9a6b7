from contextlib import ExitStack, closing
from itertools import count

import pytest

from live.actions import create_video
from realtime import limits
from tests.realtime.clients import Socket, Stream

_networks = count(1)


@pytest.fixture
def connect(server):
    """Connects from a /64 of this test's own, each time from another address in it."""
    network, hosts = next(_networks), count(1)
    with ExitStack() as stack:

        def open_connection(path, elsewhere=False):
            address = f"2001:db8:{network:x}:{int(elsewhere)}::{next(hosts):x}"
            headers = {"X-Forwarded-For": address}
            if path.endswith("/stream"):
                return stack.enter_context(closing(Stream(server + path, headers)))
            return stack.enter_context(closing(Socket(server + path, additional_headers=headers)))

        yield open_connection


def get_refusal(client):
    return client.close_code(), client.socket.protocol.close_rcvd.reason


def test_sockets_and_streams_from_one_address_share_a_cap(connect, news, settings, wait_for):
    settings.CONNECTIONS_PER_ADDRESS = 2
    video = f"/videos/{create_video(site=news, title='Launch').id}"
    socket, stream = f"{video}/ws", f"{video}/comments/stream"
    held = [connect(socket), connect(stream)]

    assert get_refusal(connect(socket)) == (1013, "too_many_connections")
    refused = connect(stream).response
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "30")
    assert "video" in connect(socket, elsewhere=True).read()

    for each in held:
        each.close()
        wait_for(lambda: connect(stream).response.status_code == 200)
    assert connect(stream).response.status_code == 429


def test_a_refused_connection_takes_up_nothing(connect, news, settings):
    settings.CONNECTIONS_PER_ADDRESS = 1
    video = create_video(site=news, title="Launch")

    assert connect("/videos/nothing/comments/stream").response.status_code == 404
    assert connect("/videos/nothing/ws").close_code() == 4404
    assert "video" in connect(f"/videos/{video.id}/ws").read()


def test_unknown_pages_have_a_lower_cap(connect, news, post, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNKNOWN_PAGES_PER_ADDRESS", 2)
    post(news, "First", page="known")
    path = "/comments/ws?site=news.org&page="
    first, _, third = (connect(f"{path}unknown{number}") for number in range(3))

    assert get_refusal(third) == (1013, "too_many_connections")

    known, other = connect(f"{path}known"), connect(f"{path}unknown0", elsewhere=True)
    post(news, "Second", page="known")
    post(news, "First", page="unknown0")
    assert [each.next("count") for each in (known, first, other)] == [2, 1, 1]
