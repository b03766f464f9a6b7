"""An open-loop HTTP client, light enough to share two cores with the server that it times."""

import asyncio
import itertools
import json
import re
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

TIMEOUT_SECONDS = 60
# Under the server's own limit, so that no request is sent on a connection that it is closing.
IDLE_SECONDS = 2
NO_ANSWER = 0

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


class Answer(NamedTuple):
    status: int
    due: float
    answered: float
    body: bytes

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    def json(self) -> Any:
        if not self.is_success:
            raise SystemExit(f"A request that the run needs got {self.status}: {self.body[:200]!r}")
        return json.loads(self.body or "null")


class Client:
    """Opens another connection whenever all are busy, so no request waits for an earlier one."""

    def __init__(self, port: int, *, keep_alive: bool = True) -> None:
        self.port = port
        self.keep_alive = keep_alive
        self.idle: deque[tuple[asyncio.StreamReader, asyncio.StreamWriter, float]] = deque()

    async def send(self, request: bytes, due: float | None = None) -> Answer:
        due = due or time.perf_counter()
        writer = None
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                reader, writer = await self._connect()
                writer.write(request)
                head = await reader.readuntil(b"\r\n\r\n")
                length = _LENGTH.search(head)
                body = await reader.readexactly(int(length[1]) if length else 0)
        except (OSError, EOFError) as error:
            if writer:
                writer.close()
            return Answer(NO_ANSWER, due, time.perf_counter(), repr(error).encode())
        if self.keep_alive and b"connection: close" not in head.lower():
            self.idle.append((reader, writer, time.perf_counter()))
        else:
            writer.close()
        return Answer(int(head.split()[1]), due, time.perf_counter(), body)

    @asynccontextmanager
    async def sending(self, rate: float, make: Callable[[], bytes]) -> AsyncIterator[list[Answer]]:
        """Send at an even rate until the block ends, then wait for the last answers.

        Each is timed from when it was due, not from when it was sent.
        """
        answers: list[Answer] = []

        async def send_one(due: float) -> None:
            answers.append(await self.send(make(), due))

        async def keep_time(start: Callable[[Coroutine[Any, Any, None]], object]) -> None:
            for due in itertools.count(time.perf_counter(), 1 / rate):
                await asyncio.sleep(due - time.perf_counter())
                # The loop's timers are rounded to milliseconds, and may ring early.
                start(send_one(min(due, time.perf_counter())))

        async with asyncio.TaskGroup() as tasks:
            clock = tasks.create_task(keep_time(tasks.create_task))
            yield answers
            clock.cancel()

    def close(self) -> None:
        while self.idle:
            self.idle.pop()[1].close()

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self.idle:
            reader, writer, since = self.idle.popleft()
            if time.perf_counter() - since < IDLE_SECONDS:
                return reader, writer
            writer.close()
        return await asyncio.open_connection("127.0.0.1", self.port)
