"""Hubbub as its operator runs it: real processes on a data folder of their own."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import psycopg

from benchmarks.harness import ROOT, START_SECONDS, family, free_port
from launcher.folder import DataFolder
from launcher.services import Postgres
from tests.conftest import wait_until


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def send(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


class Install:
    def __init__(self, path, **environment):
        self.path = path
        self.program = [sys.executable, str(ROOT / "manage.py")]
        ours = ("HUBBUB_SECRET_KEY", "HUBBUB_PUBLIC_URL", "DATABASE_URL", "REDIS_URL")
        inherited = {name: value for name, value in os.environ.items() if name not in ours}
        self.environment = {**inherited, "HUBBUB_DATA_DIR": str(path), **environment}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # We start Python many times.
        self.started = []

    def run(self, *arguments, **environment):
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment | environment,
            capture_output=True,
            text=True,
            timeout=START_SECONDS,
            check=False,
        )

    def ask(self, *arguments):
        """What a command prints with --json."""
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def launch(self, *flags, port=None):
        self.started.append(Up(self, flags, port or free_port()))
        return self.started[-1]

    def up(self, *flags, port=None):
        return self.launch(*flags, port=port).wait_until_ready()

    def sql(self, query, *values):
        with psycopg.connect(Postgres(DataFolder(self.path)).url, autocommit=True) as database:
            cursor = database.execute(query, values)
            return cursor.fetchall() if cursor.description else None

    def service(self, name):
        """The process of "postgres", "redis" or "keeper"."""
        return psutil.Process(int(DataFolder(self.path).lock(name).read_text()))

    def close(self):
        for up in self.started:
            up.process.terminate()
        for up in self.started:
            up.process.wait(START_SECONDS)


class Up:
    def __init__(self, install, flags, port):
        self.install = install
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.log = install.path.parent / f"{install.path.name}-{len(install.started)}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*install.program, "up", f"--port={port}", "--workers=1", *flags],
                cwd=install.path.parent,
                env=install.environment,
                stdout=log,
                stderr=log,
            )

    @property
    def output(self):
        return self.log.read_text()

    def wait_until_ready(self):
        wait_until(lambda: "is ready" in self.output or self.process.poll(), START_SECONDS)
        assert self.process.poll() is None, self.output
        return self

    def family(self):
        """`up` and every process under it."""
        return family(psutil.Process(self.process.pid))

    def children(self, kind):
        """Its processes for "web", "ticks", "tasks" or "beat"."""
        living = (each for each in psutil.Process(self.process.pid).children() if not is_gone(each))
        return [each for each in living if kind in each.cmdline()]

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(START_SECONDS)
