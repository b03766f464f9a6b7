"""Viewers as a browser would be, and further servers for them to reach."""

import json
import queue
import socket
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import uvicorn
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.conftest import wait_until


class Client:
    """Keeps every frame that it has read in `frames`."""

    def until(self, condition, seconds=10):
        """Read until the condition holds for this client."""
        deadline = time.monotonic() + seconds
        while not condition(self):
            self.frames.append(self.read(deadline - time.monotonic()))
        return self

    def next(self, key):
        """The value of this key in the next frame that has it."""
        start = len(self.frames)
        self.until(lambda _: any(key in frame for frame in self.frames[start:]))
        return self.frames[-1][key]

    def all(self, key):
        return [item for frame in self.frames for item in frame.get(key, [])]

    @property
    def texts(self):
        return [comment["text"] for comment in self.all("comments")]

    def until_text(self, text):
        return self.until(lambda _: text in self.texts)


class Socket(Client):
    def __init__(self, url, **options):
        self.frames = []
        self.socket = connect(url.replace("http", "ws", 1), proxy=None, **options).__enter__()

    def read(self, seconds=10):
        return json.loads(self.socket.recv(max(0, seconds)))

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def close_code(self):
        with suppress(ConnectionClosed):
            self.until(lambda _: False)
        return self.socket.protocol.close_rcvd.code

    def close(self):
        self.socket.close()


class Stream(Client):
    """Turns each event back into the frame that a socket would get."""

    def __init__(self, url, headers=None):
        self.frames = []
        self.client = httpx.Client(trust_env=False, verify=False, timeout=30)
        request = self.client.build_request("GET", url, headers=headers)
        self.response = self.client.send(request, stream=True)
        self.events = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        name = None
        with suppress(httpx.HTTPError):
            for line in self.response.iter_lines():
                field, _, value = line.partition(": ")
                if field == "event":
                    name = value
                elif field == "data":
                    data = json.loads(value)
                    self.events.put({name: data} if name else {"comments": [data]})
                    name = None
                elif line == ":":
                    self.events.put({})
        self.events.put({"ended": True})

    def read(self, seconds=10):
        return self.events.get(timeout=max(0, seconds))

    def close(self):
        with suppress(OSError):
            stream = self.response.extensions["network_stream"]
            stream.get_extra_info("socket").shutdown(socket.SHUT_RDWR)
        self.client.close()


@contextmanager
def serving(app, **options):
    """A server with an event loop of its own, and so a hub of its own."""
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    defaults = {"ws": "websockets-sansio", "log_config": None, "timeout_graceful_shutdown": 1}
    server = uvicorn.Server(uvicorn.Config(app, **defaults | options))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    wait_until(lambda: server.started)
    try:
        yield url
    finally:
        server.should_exit = True
        thread.join(10)
