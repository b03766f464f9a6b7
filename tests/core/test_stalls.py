"""Clients that stop, or all but stop, in the middle of a request."""

import json
import select
import socket
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from core.internals import uvicorn
from live.actions import create_video
from tests.realtime.clients import Socket, Stream

PERIOD = 0.5


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(uvicorn, "STALL_SECONDS", PERIOD)


@pytest.fixture
def line(server):
    with socket.create_connection(("127.0.0.1", urlsplit(server).port), timeout=10) as line:
        yield line


def head(path, length):
    return f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode()


def read_to_end(line):
    received = b""
    with suppress(ConnectionResetError):
        while chunk := line.recv(65536):
            received += chunk
    return received


@pytest.mark.parametrize("path", ["/comments", "/sessions", "/admin/login/"])
def test_a_stalled_body_is_refused(line, path):
    line.sendall(head(path, 100) + b"{")

    headers, _, body = read_to_end(line).partition(b"\r\n\r\n")

    assert headers.startswith(b"HTTP/1.1 408 ")
    assert json.loads(body)["code"] == "too_slow"


@pytest.mark.parametrize("sent", [b"", b"GET /livez HTTP/1.1\r\nHo"])
def test_a_stalled_head_is_hung_up_on(line, sent):
    line.sendall(sent)

    assert read_to_end(line) == b""


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (b"GET /livez HTTP/1.1\r\nHost: localhost\r\n\r\n", b"GET /li"),
        (b"GET /livez HTTP/1.1\r\nHost: localhost\r\n\r\n", b"\r\n"),
        (head("/sessions", 10**6), b"the rest of a refused body"),
    ],
)
def test_a_stall_after_an_answer_is_hung_up_on(line, first, then):
    line.sendall(first)
    assert line.recv(9) == b"HTTP/1.1 "

    line.sendall(then)

    assert b"HTTP/1.1" not in read_to_end(line)


def test_a_trickle_does_not_keep_a_request_open(line):
    line.sendall(head("/comments", 100))
    sent = 0
    while not select.select([line], [], [], PERIOD / 5)[0]:
        sent += line.send(b" ")

    assert sent < 100
    assert read_to_end(line).startswith(b"HTTP/1.1 408 ")


def test_a_slow_upload_by_staff_goes_on_for_as_long_as_it_moves(server, news, staff, settings):
    cookie = staff(news, "owner").cookies[settings.SESSION_COOKIE_NAME]
    pieces, size = 30, 20_000

    def upload():
        for _ in range(pieces):
            time.sleep(PERIOD / 10)
            yield b" " * size

    headers = {"Cookie": f"{cookie.key}={cookie.value}", "Content-Length": pieces * size}
    with closing(HTTPConnection(urlsplit(server).netloc, timeout=10)) as client:
        client.request("POST", "/admin/", upload(), headers)

        assert client.getresponse().status == 403  # It got as far as the CSRF check.


def test_viewers_and_kept_connections_may_be_silent(server, news, ana):
    video = f"{server}/videos/{create_video(site=news, title='Launch').id}"
    with (
        closing(Socket(f"{video}/ws")) as by_socket,
        closing(Stream(f"{video}/comments/stream")) as by_stream,
        closing(HTTPConnection(urlsplit(server).netloc, timeout=10)) as kept,
    ):
        kept.request("GET", "/livez")
        kept.getresponse().read()
        with socket.create_connection(("127.0.0.1", urlsplit(server).port), timeout=10) as stalled:
            assert read_to_end(stalled) == b""  # Their time would have been up before its was.

        ana.post(f"{video}/comments", json={"text": "Liftoff!"})
        kept.request("GET", "/livez")

        assert kept.getresponse().status == 200
        assert by_socket.until_text("Liftoff!").texts == by_stream.until_text("Liftoff!").texts
