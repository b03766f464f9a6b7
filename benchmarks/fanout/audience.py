"""Many WebSocket viewers in a few processes, each doing no more than note what arrives when."""

import asyncio
import gc
import json
import math
import multiprocessing
import os
import resource
import time
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any, cast

import uvloop
from websockets.frames import Frame, Opcode

from benchmarks import wrk
from benchmarks.harness import LOAD_CORE

VIEWERS_PER_PROCESS = 15_000
JOIN_SECONDS = 300
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "YSBiZW5jaG1hcmsgcnVuIQ==",
    "Sec-WebSocket-Extensions": "permessage-deflate; client_max_window_bits",
}

# For each distinct frame, when each copy of it arrived.
Arrivals = dict[bytes, "array[float]"]


class Viewer(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, handshake: bytes, token: str, arrivals: Arrivals, *, greeted: bool) -> None:
        self.handshake, self.token, self.arrivals = handshake, token, arrivals
        self.awaits_greeting = greeted
        self.joined = asyncio.get_running_loop().create_future()
        self.is_open = False
        self.buffer = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast("asyncio.Transport", transport)
        self.transport.write(self.handshake)

    def connection_lost(self, error: Exception | None) -> None:
        if not self.joined.done():
            self.joined.set_exception(ConnectionError("A viewer was turned away."))

    def data_received(self, data: bytes) -> None:
        data = self.buffer + data
        if not self.is_open and b"\r\n\r\n" in data:
            head, _, data = data.partition(b"\r\n\r\n")
            self.open(head)
        while self.is_open and len(data) >= 2:
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (data[1] if start == 2 else int.from_bytes(data[2:start]))
            if len(data) < end:
                break
            self.take(data[0] & 15, data[start:end])
            data = data[end:]
        self.buffer = data

    def open(self, head: bytes) -> None:
        if not head.startswith(b"HTTP/1.1 101"):
            self.transport.abort()
            return
        self.is_open = True
        if self.token:
            self.send(Opcode.TEXT, json.dumps({"token": self.token}).encode())
        if not self.awaits_greeting:
            self.joined.set_result(None)

    def take(self, opcode: int, payload: bytes) -> None:
        if opcode == Opcode.PING:
            self.send(Opcode.PONG, payload)
        elif opcode == Opcode.TEXT and self.joined.done():
            self.arrivals[payload].append(time.time())
        elif opcode == Opcode.TEXT:
            self.joined.set_result(None)

    def send(self, opcode: Opcode, payload: bytes) -> None:
        self.transport.write(Frame(opcode, payload).serialize(mask=True))


class Audience:
    def __init__(self, pipes: Sequence[Connection], size: int) -> None:
        self.pipes, self.size = pipes, size

    def join(self, at_once: int) -> float:
        """Drop any open sockets and open them all. Returns the seconds until the last is in."""
        began = time.monotonic()
        self._ask(math.ceil(at_once / len(self.pipes)))
        return time.monotonic() - began

    def collect(self) -> list[tuple[dict[str, Any], "array[float]"]]:
        """The frames since the last call, each with the times at which viewers got it."""
        found = self._ask(None)
        return [(json.loads(frame), times) for each in found for frame, times in each.items()]

    def _ask(self, order: int | None) -> list[Arrivals]:
        for pipe in self.pipes:
            pipe.send(order)
        return [pipe.recv() for pipe in self.pipes]


@contextmanager
def audience(port: int, path: str, tokens: Sequence[str], *, greeted: bool) -> Iterator[Audience]:
    """One viewer for each token; an empty one is anonymous. `greeted` ones expect a first frame."""
    context = multiprocessing.get_context("spawn")
    count = math.ceil(len(tokens) / VIEWERS_PER_PROCESS)
    pipes, processes = [], []
    try:
        for number in range(count):
            ours, theirs = context.Pipe()
            arguments = (theirs, number, port, path, tokens[number::count], greeted)
            processes.append(context.Process(target=_run, args=arguments))
            processes[-1].start()
            theirs.close()
            pipes.append(ours)
        crowd = Audience(pipes, len(tokens))
        crowd.collect()  # Returns once every process is up.
        yield crowd
    finally:
        for process in processes:
            process.kill()
            process.join()


def _run(*arguments: Any) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    os.sched_setaffinity(0, [LOAD_CORE])
    gc.disable()
    uvloop.run(_obey(*arguments))


async def _obey(
    pipe: Connection, number: int, port: int, path: str, tokens: Sequence[str], greeted: bool
) -> None:
    loop, handshake = asyncio.get_running_loop(), wrk.request(path, headers=HANDSHAKE)
    arrivals: Arrivals = defaultdict(lambda: array("d"))
    viewers: list[Viewer] = []

    async def join(waiting: Iterator[tuple[int, str]]) -> None:
        for place, token in waiting:
            viewer = Viewer(handshake, token, arrivals, greeted=greeted)
            # Each source address has few enough sockets that a free port is quick to find.
            source = (f"127.1.{number}.{1 + place % 50}", 0)
            await loop.create_connection(lambda v=viewer: v, "127.0.0.1", port, local_addr=source)  # type: ignore[misc]
            viewers.append(viewer)
            await viewer.joined

    while True:
        if at_once := await asyncio.to_thread(pipe.recv):
            while viewers:
                viewers.pop().transport.abort()
            await asyncio.sleep(0)  # Lets their files close.
            waiting = enumerate(tokens)
            async with asyncio.timeout(JOIN_SECONDS):
                await asyncio.gather(*(join(waiting) for _ in range(at_once)))
        pipe.send(dict(arrivals))
        arrivals.clear()
