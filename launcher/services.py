"""PostgreSQL and Redis, on Unix sockets in folders that only their owner can enter."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from launcher import locks
from launcher.binaries import get_program
from launcher.console import StartError, say
from launcher.folder import DataFolder

STOP_SECONDS = 30


class Service(ABC):
    """A server that inherits its lock, so the lock is free only when all its processes are gone."""

    name: ClassVar[str]
    title: ClassVar[str]
    variable: ClassVar[str]
    schemes: ClassVar[tuple[str, ...]]
    stop_signal: ClassVar[signal.Signals]

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.home = folder.path / self.name
        self.log = folder.path / f"{self.name}.log"
        self.lock = folder.lock(self.name)
        self.sockets = folder.get_short_path() / self.name

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def create(self) -> None:
        """Make the service's folder."""

    @abstractmethod
    def launch(self, **options: Any) -> subprocess.Popen[bytes]: ...

    @abstractmethod
    def is_ready(self) -> bool: ...

    def start(self) -> subprocess.Popen[bytes] | None:
        """Start the server, unless it is running."""
        if not (lock := locks.try_take(self.lock)):
            return None
        with lock, self.log.open("ab") as log:
            process = self.launch(
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, pass_fds=[lock.fileno()]
            )
            locks.name_holder(lock, process.pid)
        return process

    def stop(self) -> bool:
        """Return whether it was running, and stopped when asked."""
        was_running = locks.is_held(self.lock)
        locks.signal_holder(self.lock, self.stop_signal)
        if locks.wait_until(lambda: not locks.is_held(self.lock), STOP_SECONDS):
            return was_running
        locks.signal_holder(self.lock, signal.SIGKILL)
        return False


class Postgres(Service):
    name = "postgres"
    title = "PostgreSQL"
    variable = "DATABASE_URL"
    schemes = ("postgres", "postgresql")
    stop_signal = signal.SIGINT  # Its "fast" shutdown: roll back, checkpoint, exit.
    settings: ClassVar[dict[str, str]] = {
        "listen_addresses": "",
        "unix_socket_directories": ".",
        "max_connections": "300",
        "shared_buffers": "256MB",
        "max_wal_size": "2GB",
        "random_page_cost": "1.1",
        "jit": "off",
        # Statements and their details hold tokens, addresses and people's words.
        "log_min_error_statement": "panic",
        "log_error_verbosity": "terse",
        "log_checkpoints": "off",
    }

    @property
    def url(self) -> str:
        return f"postgres://hubbub@/postgres?host={self.sockets}&port=5432"

    def create(self, *flags: str) -> None:
        say("Creating the database")
        draft = self.home.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        arguments = ["--username=hubbub", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        arguments += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8", *flags]
        with self.log.open("ab") as log:
            if self.spawn("initdb", arguments, draft, stdout=log, stderr=log).wait():
                raise StartError(f"Cannot create the database. The reason is in {self.log}.")
        with (draft / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in self.settings.items())
        draft.rename(self.home)

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        # We hold the lock, so these are left from a crash, even if their pid is in use again.
        (self.home / "postmaster.pid").unlink(missing_ok=True)
        (self.home / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
        return self.spawn("postgres", [], self.home, **options)

    def is_ready(self) -> bool:
        command = [get_program("pg_isready"), "--quiet", f"--dbname={self.url}"]
        return subprocess.run(command, check=False).returncode == 0

    @staticmethod
    def spawn(
        program: str, arguments: list[str], home: Path, **options: Any
    ) -> subprocess.Popen[bytes]:
        data = str(home)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root. Its user is put inside the folder and finds it
            # again as its working directory, so the folders above can stay closed to everyone.
            user = pwd.getpwnam("nobody")
            os.chown(home, user.pw_uid, user.pw_gid)
            options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            data = "/proc/self/cwd"
        command = [get_program(program), "-D", data, *arguments]
        environment = {"HOME": data, "PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}
        try:
            return subprocess.Popen(command, cwd=home, env=environment, **options)
        except PermissionError as error:
            raise StartError(
                f"PostgreSQL's user may not run {command[0]}. "
                "Set HUBBUB_CACHE_DIR to a folder that every user can read."
            ) from error


class Redis(Service):
    name = "redis"
    title = "Redis"
    variable = "REDIS_URL"
    schemes = ("redis", "rediss", "unix")
    stop_signal = signal.SIGTERM

    @property
    def url(self) -> str:
        return f"unix://{self.sockets}/redis.sock"

    def create(self) -> None:
        self.home.mkdir(mode=0o700)

    def launch(self, **options: Any) -> subprocess.Popen[bytes]:
        # Only a clean stop's snapshot is loaded, and only once: an older one would repeat tasks.
        (self.home / "dump.rdb").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            (self.home / "stopped.rdb").rename(self.home / "dump.rdb")
        arguments = ["--port", "0", "--unixsocket", "redis.sock"]
        arguments += ["--save", "", "--shutdown-on-sigterm", "save", "force"]
        return subprocess.Popen([get_program("redis-server"), *arguments], cwd=self.home, **options)

    def stop(self) -> bool:
        if was_clean := super().stop():
            with suppress(FileNotFoundError):
                (self.home / "dump.rdb").rename(self.home / "stopped.rdb")
        return was_clean

    def is_ready(self) -> bool:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as client:
            client.settimeout(1)
            client.connect(str(self.sockets / "redis.sock"))
            client.sendall(b"PING\r\n")
            return client.recv(5) == b"+PONG"
        return False


SERVICES: tuple[type[Service], ...] = (Postgres, Redis)
