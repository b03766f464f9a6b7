"""`up` runs before Django is set up, since its flags decide some settings. It imports no model."""

import os
import resource
import shutil
import signal
import socket
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from launcher import locks, service_manager, supervisor
from launcher.console import StartError, say
from launcher.environment import fill_environment
from launcher.folder import DataFolder
from launcher.listeners import listen
from launcher.spawning import spawn_module
from launcher.supervisor import Child

ROLES = ("web", "connections", "worker", "beat")
DEFAULT_ROLES = ("web", "worker", "beat")
MOST_DEFAULT_WORKERS = 8


class Command(BaseCommand):
    help = "Run Hubbub: its services, migrations, web workers, Celery workers and beat."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.called_from_command_line = False  # A bad flag is then raised, with no usage block.
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=up_to(65535), default=8000, help="default: %(default)s")
        parser.add_argument(
            "--workers",
            type=up_to(256),
            default=min(os.cpu_count() or 1, MOST_DEFAULT_WORKERS),
            help="web processes; default: %(default)s",
        )
        parser.add_argument("--server", choices=["uvicorn", "daphne"], default="uvicorn")
        parser.add_argument("--no-demo", action="store_true", help="make no demo on a first start")
        parser.add_argument(
            "--role",
            action="append",
            choices=ROLES,
            help="run only this part (repeatable); connections is web, kept apart for viewers",
        )

    def handle(self, *_: Any, **options: Any) -> None:
        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, interrupt)
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            self.run(stack, roles=set(options["role"] or DEFAULT_ROLES), options=options)

    def run(self, stack: ExitStack, *, roles: set[str], options: dict[str, Any]) -> None:
        folder = DataFolder.from_environment()
        for role in sorted(roles):
            if not (lock := locks.try_take(folder.lock(f"up-{role}"))):
                raise StartError(
                    f"Hubbub is already running on {folder.path}. "
                    "Stop it, or set HUBBUB_DATA_DIR to another folder."
                )
            stack.enter_context(lock)

        listeners: list[socket.socket] = []
        if roles & {"web", "connections"}:
            listeners = listen(options["host"], options["port"], options["workers"])
            if options["server"] == "daphne" and listeners[0].family != socket.AF_INET:
                raise StartError("Daphne takes an IPv4 address here. Choose one with --host.")
        chosen_url = os.environ.get("HUBBUB_PUBLIC_URL")
        if "web" in roles:
            folder.write("local_url", get_local_url(listeners[0]))
        services = fill_environment(folder)
        raise_open_file_limit()

        if services:
            say(f"Starting {' and '.join(service.title for service in services)} in {folder.path}")
        stack.enter_context(service_manager.running(services))
        on_loopback = "web" in roles and ip_address(listeners[0].getsockname()[0]).is_loopback
        prepare(admin="web" in roles, demo=on_loopback and not options["no_demo"])
        if chosen_url:
            folder.write("public_url", chosen_url)

        if listeners:
            metrics = folder.path / "metrics" / "-".join(sorted(roles))
            shutil.rmtree(metrics, ignore_errors=True)
            metrics.mkdir(parents=True)
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(metrics)
        children = list_children(roles, listeners, options["server"])
        stack.enter_context(supervisor.started(children))
        where = f" on {get_local_url(listeners[0])}" if listeners else ""
        say(f"Hubbub is ready{where}. Ctrl-C stops it.")
        supervisor.watch(
            children, lambda: service_manager.ensure_manager(folder) if services else None
        )


def list_children(roles: set[str], listeners: list[socket.socket], server: str) -> list[Child]:
    children = [Child("web worker", "web", server, listener=each) for each in listeners]
    if "worker" in roles:
        children += [Child(f"Celery worker for {job}", "celery", job) for job in ("ticks", "tasks")]
    if "beat" in roles:
        children.append(Child("Celery beat", "celery", "beat"))
    return children


def prepare(*, admin: bool, demo: bool) -> None:
    """In a process of its own, so that this one stays small and never holds a connection."""
    flags = ["--admin"] * admin + ["--demo"] * demo
    process = spawn_module(["launcher", "prepare", *flags])
    try:
        if process.wait():
            raise SystemExit(1)  # It has said why.
    finally:
        process.kill()
        process.wait()


def get_local_url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)  # noqa: S104
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def raise_open_file_limit() -> None:
    """Every viewer is an open file."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS states no hard limit, and refuses it.
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def interrupt(*_: object) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # Stopping takes seconds, and is worth finishing.
    say("Stopping")
    raise KeyboardInterrupt


def up_to(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise ArgumentTypeError(f"choose a number from 1 to {most}")
        return int(text)

    return number
