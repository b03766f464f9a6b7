"""Keeping the processes of `up` alive, and stopping them."""

import contextlib
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence

from prometheus_client.multiprocess import mark_process_dead

from launcher import locks
from launcher.console import StartError, say
from launcher.spawning import spawn_module

LOOK_SECONDS = 0.1
RESTART_SECONDS = 2  # The least time between two starts of one child.
STOP_SECONDS = 6


class Child:
    """A process of `launcher.children`, tied to us by a line on its standard input.

    It says on the line when it has loaded, and ends when the line closes: it cannot outlive us.
    """

    def __init__(self, title: str, *arguments: str, listener: socket.socket | None = None) -> None:
        self.title = title
        self.arguments = arguments
        self.listeners = [listener.fileno()] if listener else []

    def start(self) -> None:
        self.line, theirs = socket.socketpair()
        with theirs:
            self.process = spawn_module(
                ["launcher.children", *self.arguments, *map(str, self.listeners)],
                stdin=theirs,
                stdout=None if self.listeners else subprocess.DEVNULL,  # Celery chatters there.
                pass_fds=self.listeners,
            )
        self.started = time.monotonic()

    def wait_until_loaded(self) -> None:
        if not self.line.recv(1):
            raise StartError(f"The {self.title} did not start. The reason is above.")

    def revive(self) -> None:
        if self.process.poll() is None or time.monotonic() < self.started + RESTART_SECONDS:
            return
        say(f"The {self.title} ended with status {self.process.returncode}. Starting it again.")
        self.clear_away()
        self.start()

    def clear_away(self) -> None:
        """End what is left of it, such as a Celery worker's pool."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.line.close()
        if self.listeners:
            mark_process_dead(self.process.pid)  # type: ignore[no-untyped-call]


@contextlib.contextmanager
def started(children: Sequence[Child]) -> Iterator[None]:
    running: list[Child] = []
    try:
        for child in children:
            child.start()
            running.append(child)
        for child in children:
            child.wait_until_loaded()
        yield
    finally:
        for child in running:
            child.process.terminate()
        processes: list[subprocess.Popen[bytes]] = [child.process for child in running]
        locks.wait_until(lambda: all(each.poll() is not None for each in processes), STOP_SECONDS)
        for child in running:
            child.clear_away()


def watch(children: Sequence[Child], also: Callable[[], None]) -> None:
    """Restart whatever dies, until interrupted."""
    while True:
        time.sleep(LOOK_SECONDS)
        also()
        for child in children:
            child.revive()
