from datetime import timedelta

from celery import shared_task

from moderation import learning, reports, tallies

_SECONDS = {"train_filters": learning.SWEEP_SECONDS, "count_days": 600, "tidy_reports": 600}
SCHEDULE = {
    name: {
        "task": f"moderation.tasks.{name}",
        "schedule": timedelta(seconds=seconds),
        "options": {"expires": seconds},
    }
    for name, seconds in _SECONDS.items()
}


@shared_task
def train_filters() -> None:
    learning.train_stale_filters()


@shared_task
def count_days() -> None:
    tallies.count_recent_days()


@shared_task
def tidy_reports() -> None:
    reports.tidy_reports()
