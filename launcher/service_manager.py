"""A small process that runs a data folder's services for as long as anyone uses them.

`up` and every other command hold a shared lock while they work. They can come and go in any order,
or be killed: the services start with the first of them and stop after the last.
"""

import fcntl
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from launcher import locks
from launcher.console import StartError
from launcher.folder import DataFolder
from launcher.services import SERVICES, STOP_SECONDS, Service
from launcher.spawning import spawn_module

LOOK_SECONDS = 0.25
READY_SECONDS = 120  # Enough to replay a full write-ahead log after a crash.


@contextmanager
def running(services: Sequence[Service]) -> Iterator[None]:
    """Have these services, all of one data folder, running during the block."""
    if not services:
        yield
        return
    folder = services[0].folder
    try:
        with locks.take(folder.lock("users"), fcntl.LOCK_SH):
            with locks.take(folder.lock("start")):
                for service in services:
                    if not service.home.exists():
                        service.create()
            for service in services:
                wait_until_ready(service)
            yield
    finally:
        if last := locks.try_take(folder.lock("users")):
            with last:
                locks.signal_holder(folder.lock("keeper"), signal.SIGTERM)
                locks.wait_until(lambda: not locks.is_held(folder.lock("keeper")), 2 * STOP_SECONDS)


def wait_until_ready(service: Service) -> None:
    def is_ready() -> bool:
        ensure_manager(service.folder)
        return service.is_ready()

    service.folder.lock(f"{service.name}-failed").unlink(missing_ok=True)
    has_failed = service.folder.lock(f"{service.name}-failed").exists
    if not locks.wait_until(lambda: is_ready() or has_failed(), READY_SECONDS) or not is_ready():
        raise StartError(f"{service.title} did not start. The reason is in {service.log}.")


def ensure_manager(folder: DataFolder) -> None:
    if not (lock := locks.try_take(folder.lock("keeper"))):
        return
    with lock, (folder.path / "keeper.log").open("ab") as log:
        process = spawn_module(
            [__name__, str(folder.path)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock.fileno()],
        )
        locks.name_holder(lock, process.pid)
    threading.Thread(target=process.wait, daemon=True).start()


def manage(folder: DataFolder) -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    services = [kind(folder) for kind in SERVICES]
    processes: dict[Service, subprocess.Popen[bytes]] = {}
    # Once ours, the users' lock is held to the end: a newcomer waits, then starts a new manager.
    while not stopping.is_set() and not (_users := locks.try_take(folder.lock("users"))):
        for service in services:
            if service in processes and (processes[service].poll() or 0) > 0:
                folder.lock(f"{service.name}-failed").touch()
            if service.home.exists() and (process := service.start()):
                processes[service] = process
        stopping.wait(LOOK_SECONDS)
    for service in services:
        service.stop()
    for process in processes.values():
        process.wait()
    os._exit(0)  # Frees both locks at once.


if __name__ == "__main__":
    manage(DataFolder(Path(sys.argv[1])))
