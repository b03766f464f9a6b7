"""Starting the product and its peers on loopback, and reading what they cost."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import django
import httpx
import psutil

from launcher.environment import fill_environment
from launcher.folder import DataFolder

ROOT = Path(__file__).resolve().parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
START_SECONDS = 180
SERVER_CORE, LOAD_CORE = 0, (os.cpu_count() or 1) - 1


@dataclass(frozen=True)
class Product:
    port: int
    folder: Path
    up: psutil.Process

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def web(self) -> list[psutil.Process]:
        return [child for child in self.up.children() if "uvicorn" in child.cmdline()]

    @property
    def postgres(self) -> list[psutil.Process]:
        """The server and its backends, as they are now."""
        [pid_file] = self.folder.glob("*/postmaster.pid")
        return family(psutil.Process(int(pid_file.read_text().split()[0])))

    def command(self, *arguments: str) -> str:
        manage = [sys.executable, str(ROOT / "manage.py"), *arguments]
        return subprocess.run(manage, check=True, stdout=subprocess.PIPE, text=True).stdout


@contextmanager
def product(workers: int = 1) -> Iterator[Product]:
    """`up`, with default settings, on a scratch folder.

    Django is set up in this process on the same data, so import models only once inside.
    """
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="hubbub-") as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(HUBBUB_DATA_DIR=folder, HUBBUB_PUBLIC_URL=f"http://127.0.0.1:{port}")
        flags = ["--no-demo", f"--port={port}", f"--workers={workers}"]
        command = [sys.executable, str(ROOT / "manage.py"), "up", *flags]
        with serving(command, f"http://127.0.0.1:{port}/healthz") as up:
            fill_environment(DataFolder(Path(folder)))
            django.setup()
            yield Product(port, Path(folder), up)


@contextmanager
def serving(command: Sequence[str], ready_url: str, **options: Any) -> Iterator[psutil.Process]:
    """Run a server until the block ends. It is ready when the URL answers."""

    def is_ready() -> bool:
        if process.poll() is not None:
            raise SystemExit(f"{command[0]} stopped with code {process.returncode}.")
        with suppress(httpx.TransportError):
            return not httpx.get(ready_url, trust_env=False, verify=False).is_server_error
        return False

    process = subprocess.Popen(command, **{"stdout": subprocess.DEVNULL, **options})
    try:
        wait_until(is_ready, START_SECONDS)
        yield psutil.Process(process.pid)
    finally:
        process.terminate()
        process.wait()


def wait_until(condition: Callable[[], object], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting after {seconds} s.")
        time.sleep(0.1)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def pin(processes: Iterable[psutil.Process], *cores: int) -> None:
    """Keep every thread of these processes on the given cores."""
    for process in processes:
        for thread in process.threads():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(thread.id, cores)


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """User and system time, with that of their children that have ended."""
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def memory_bytes(processes: Iterable[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in processes)
