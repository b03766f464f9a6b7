"""Starting and running jobs.

A step is a function of a site's name and keyword arguments that fit in JSON. It runs in a
transaction, and returns the arguments to change for the next step, or None after the last.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from core.db.locks import lock_if_free
from core.db.transactions import site_transaction
from core.outages import OUTAGES
from core.refusals import Unavailable
from jobs.models import BatchJob

logger = logging.getLogger(__name__)

Progress = dict[str, Any] | None
Step = Callable[..., Progress]

RETRY_AFTER_LOCK = timedelta(seconds=1)
RETRY_AFTER_FAILURE = timedelta(minutes=1)
# A worker's low priority does not reach what it asks of PostgreSQL and of the web workers.
REST_PER_WORK = 2


def start_job(site_id: str, step: Step, *, steps_now: int, **arguments: Any) -> None:
    """Call it in a transaction. Up to `steps_now` steps follow its commit; Celery does the rest."""
    job = BatchJob.objects.create(site_id=site_id, step=_get_path(step), arguments=arguments)
    transaction.on_commit(lambda: _take_first_steps(job, steps_now))


def advance_job(site_id: str, step: Step, **lookups: Any) -> bool:
    """Take a step of the oldest job whose arguments match. Returns whether there was one."""
    matching = {f"arguments__{name}": value for name, value in lookups.items()}
    jobs = BatchJob.objects.filter(site_id=site_id, step=_get_path(step), **matching)
    if job := jobs.order_by("id").first():
        _take_step(job)
    return job is not None


def run_due_jobs(*, seconds: float) -> None:
    """Take the sites in turn, a step each. A site never occupies more than one worker."""
    deadline = time.monotonic() + seconds
    while (started := time.monotonic()) < deadline:
        due = BatchJob.objects.filter(due__lte=timezone.now())
        longest_waiting = due.order_by("site_id", "due").distinct("site_id")
        if not sum(map(_take_turn, longest_waiting)):
            return
        now = time.monotonic()
        time.sleep(max(0, min(REST_PER_WORK * (now - started), deadline - now)))


def _take_first_steps(job: BatchJob, steps: int) -> None:
    with suppress(Unavailable, *OUTAGES):
        for _ in range(steps):
            if not _take_step(job):
                return


def _take_turn(job: BatchJob) -> bool:
    """Returns False if another worker is on the site."""
    try:
        with site_transaction(job.site_id):
            if not lock_if_free(f"jobs {job.site_id}"):
                return False
            _take_step(job)
    except OUTAGES:
        raise
    except Unavailable:
        _postpone(job, RETRY_AFTER_LOCK)
    except Exception:
        logger.exception("%s failed, and will be tried again", job)
        _postpone(job, RETRY_AFTER_FAILURE)
    return True


def _take_step(job: BatchJob) -> bool:
    """Returns whether more steps follow."""
    row = BatchJob.objects.filter(site_id=job.site_id, pk=job.pk)
    with site_transaction(job.site_id):
        # Waiting for another runner's step, rather than skipping it, means it is done on return.
        if (current := row.select_for_update().first()) is None:
            return False
        progress = import_string(current.step)(current.site_id, **current.arguments)
        if progress is None:
            row.delete()
        else:
            row.update(arguments=current.arguments | progress, due=timezone.now())
    return progress is not None


def _get_path(step: Step) -> str:
    return f"{step.__module__}.{step.__name__}"


def _postpone(job: BatchJob, delay: timedelta) -> None:
    BatchJob.objects.filter(site_id=job.site_id, pk=job.pk).update(due=timezone.now() + delay)
