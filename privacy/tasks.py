from celery import shared_task

from privacy import actions, guests


@shared_task
def forget_ended_bans() -> None:
    actions.forget_ended_bans()


@shared_task
def prune_guests() -> None:
    guests.prune_guests()
