"""The processes that `up` starts: web servers, Celery workers and beat."""

import gc
import os
import select
import signal
import socket
import sys
import threading
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import uvicorn
from celery.exceptions import SecurityWarning

from core.hot import App
from core.internals.uvicorn import HttpProtocol
from core.metrics import flush_counters
from launcher.listeners import BACKLOG
from realtime.daphne import translate_close_codes
from realtime.frames import MAX_FRAME_BYTES

LINE = 0  # To the supervisor.
TASK_PROCESSES = 3  # Two imports at once still leave room for mail.
TASK_NICENESS = 10  # One site's long job gives way to every site's requests.
TASK_PROCESS_KILOBYTES = 400_000  # A process that has grown past this is replaced after its task.


def serve_with_uvicorn(application: App, listener: int) -> None:
    config = uvicorn.Config(
        application,
        loop="uvloop",
        http=HttpProtocol,
        ws="websockets-sansio",
        ws_per_message_deflate=False,  # It would compress each frame once for every viewer.
        ws_max_size=MAX_FRAME_BYTES,
        ws_ping_interval=40,
        ws_ping_timeout=20,
        backlog=BACKLOG,
        timeout_keep_alive=75,  # Longer than a proxy's, so that the proxy closes first.
        timeout_graceful_shutdown=2,  # Streams never end by themselves.
        proxy_headers=False,  # The application knows which proxies to believe.
        server_header=False,
        access_log=False,
        log_config=None,
        log_level="warning",
    )
    uvicorn.Server(config).run([socket.socket(fileno=listener)])


def serve_with_daphne(application: App, listener: int) -> None:
    os.set_blocking(listener, False)
    import_module("daphne.server").Server(  # Importing it installs Twisted's reactor.
        translate_close_codes(application),
        endpoints=[f"fd:fileno={listener}"],
        websocket_max_message_size=MAX_FRAME_BYTES,
        websocket_max_frame_size=MAX_FRAME_BYTES,
    ).run()


def run_web(server: str, listener: str) -> None:
    application = import_module("hubbub.asgi").application
    # With tens of thousands of open sockets, each full collection is a pause that viewers see.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    os.write(LINE, b"!")
    {"uvicorn": serve_with_uvicorn, "daphne": serve_with_daphne}[server](application, int(listener))


def run_celery(job: str) -> None:
    worker = ["worker", f"--hostname={job}-{os.getpid()}@%h"]
    worker += ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    commands = {
        "beat": ["beat"],
        "ticks": [*worker, "--queues=ticks", "--pool=solo"],
        "tasks": [
            *worker,
            "--queues=celery",
            f"--concurrency={TASK_PROCESSES}",
            f"--max-memory-per-child={TASK_PROCESS_KILOBYTES}",
        ],
    }
    if job == "tasks":
        lower_priority()
    warnings.simplefilter("ignore", SecurityWarning)  # About root and pickle, which we refuse.
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # They would load the whole admin into each worker.
    app = import_module("hubbub.celery").app
    app.conf.worker_consumer = "core.internals.celery:Consumer"
    app.conf.worker_cancel_long_running_tasks_on_connection_loss = False
    app.loader.import_default_modules()
    os.write(LINE, b"!")
    app.start(["--quiet", *commands[job]])


def lower_priority() -> None:
    os.nice(TASK_NICENESS)
    # Where Linux groups processes by session, only the group's niceness counts against the others.
    with suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(TASK_NICENESS))


def follow_supervisor() -> None:
    while not select.select([LINE], [], [], 1)[0]:
        flush_counters()
    os.killpg(0, signal.SIGKILL)  # It was killed, and we would keep its port from the next start.


if __name__ == "__main__":
    threading.Thread(target=follow_supervisor, daemon=True).start()
    kind, *arguments = sys.argv[1:]
    (run_web if kind == "web" else run_celery)(*arguments)
