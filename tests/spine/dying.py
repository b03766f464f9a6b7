"""A web worker and a Celery worker that kill themselves, with SIGKILL, at the worst moments.

python -m tests.spine.dying web LISTENER_FD
python -m tests.spine.dying celery FOLDER
"""

import os
import signal
import sys
from functools import partial
from pathlib import Path

from django.utils.module_loading import import_string

from hubbub.asgi import application

# isort: split
# The import above has set Django up.
from events import registry
from hubbub.celery import app
from jobs import runner
from launcher.children import serve_with_uvicorn
from moderation.acts import sweeps
from privacy import actions as privacy
from realtime import publish


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def serve(listener):
    """Each worker lives until its first change has committed. Another then takes its place."""
    publish.publish = die
    while True:
        if not (worker := os.fork()):
            serve_with_uvicorn(application, int(listener))
            os._exit(0)
        os.waitpid(worker, 0)


def work(folder):
    """It dies once in each sort of step and of delivery, with the work done but not committed."""

    def run_and_die(name, function, *arguments, **options):
        result = function(*arguments, **options)
        if not (mark := Path(folder, name)).exists():
            mark.touch()
            die()
        return result

    def import_step(path):
        return partial(run_and_die, path.rpartition(".")[2], import_string(path))

    runner.import_string = import_step
    mail = registry.WORKER_SUBSCRIBERS["thread-mail"]
    handle = partial(run_and_die, "thread-mail", mail.handle)
    registry.WORKER_SUBSCRIBERS["thread-mail"] = mail._replace(handle=handle)
    publish.publish = lambda *_: None  # As if it died after every commit, too.
    wanted = ("jobs.tasks.run_jobs", "events.tasks.deliver_events", "notifications.tasks.send_mail")
    often = {name: app.conf.beat_schedule[name] | {"schedule": 0.3} for name in wanted}
    app.conf.beat_schedule.clear()
    app.conf.beat_schedule.update(often)
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--beat", "--queues=celery", "--concurrency=2", *alone])


if __name__ == "__main__":
    sweeps.BATCH_POSTS = privacy.BATCH_POSTS = 2
    {"web": serve, "celery": work}[sys.argv[1]](sys.argv[2])
