from celery import shared_task

from moderation import learning, reports, tallies


@shared_task
def train_filters() -> None:
    learning.train_stale_filters()


@shared_task
def count_days() -> None:
    tallies.count_recent_days()


@shared_task
def tidy_reports() -> None:
    reports.tidy_reports()
