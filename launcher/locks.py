"""File locks. The kernel frees them when their holders die, so none is ever stale."""

import contextlib
import fcntl
import os
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

POLL_SECONDS = 0.02


def take(path: Path, mode: int = fcntl.LOCK_EX) -> TextIO:
    """Wait for the lock, which lasts until every copy of the returned file is closed."""
    file = path.open("a")
    try:
        fcntl.flock(file, mode)
    except BaseException:
        file.close()
        raise
    return file


def try_take(path: Path) -> TextIO | None:
    try:
        return take(path, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return None


def is_held(path: Path) -> bool:
    try:
        take(path, fcntl.LOCK_SH | fcntl.LOCK_NB).close()
    except BlockingIOError:
        return True
    return False


def name_holder(lock: TextIO, pid: int) -> None:
    lock.truncate(0)
    lock.write(str(pid))
    lock.flush()


def signal_holder(path: Path, number: signal.Signals) -> None:
    if is_held(path) and (pid := path.read_text()):
        with contextlib.suppress(ProcessLookupError):
            os.kill(int(pid), number)


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True
