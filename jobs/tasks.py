from celery import shared_task

from jobs import runner

WORK_SECONDS = 5


@shared_task
def run_jobs() -> None:
    runner.run_due_jobs(seconds=WORK_SECONDS)
