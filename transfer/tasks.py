import logging
from datetime import timedelta

from celery import shared_task
from celery.schedules import crontab
from kombu.exceptions import OperationalError

from transfer import erasing, jobs

logger = logging.getLogger(__name__)

SCHEDULE = {
    "tend-imports": {
        "task": "transfer.tasks.tend_imports",
        "schedule": timedelta(minutes=1),
        "options": {"expires": 60},
    },
    "forget-ended-bans": {
        "task": "transfer.tasks.forget_ended_bans",
        "schedule": crontab(hour=3, minute=17),
        "options": {"expires": 3600},
    },
}


@shared_task
def run_import(job_id: int) -> None:
    jobs.run_job(job_id)


@shared_task
def tend_imports() -> None:
    for job_id in jobs.find_stalled().values_list("id", flat=True):
        enqueue_import(job_id)
    jobs.delete_old_uploads()


@shared_task
def forget_ended_bans() -> None:
    erasing.forget_ended_bans()


def enqueue_import(job_id: int) -> None:
    try:
        run_import.apply_async((job_id,), retry=False)
    except OperationalError:
        logger.warning("Redis is away: import %s starts when it is back", job_id)
