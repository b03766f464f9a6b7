from celery import shared_task

from events import delivery, log

WORK_SECONDS = 5


@shared_task
def deliver_events() -> None:
    delivery.deliver_pending(seconds=WORK_SECONDS)


@shared_task
def prune_events() -> None:
    log.prune()
