import logging

from celery import shared_task
from django.apps import apps
from kombu.exceptions import OperationalError

from transfer import jobs, storage
from transfer.models import Job

logger = logging.getLogger(__name__)


@shared_task
def run_job(label: str, job_id: int) -> None:
    jobs.run_job(apps.get_model(label), job_id)


@shared_task
def tend_jobs() -> None:
    for job in jobs.find_stalled():
        enqueue(job)
    storage.delete_old_files()


def enqueue(job: Job) -> None:
    try:
        run_job.apply_async((job._meta.label, job.pk), retry=False)
    except OperationalError:
        logger.warning("Redis is away: a job on %s starts when it is back", job.site_id)
