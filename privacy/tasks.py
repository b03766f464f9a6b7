from celery import shared_task

from privacy import actions


@shared_task
def forget_ended_bans() -> None:
    actions.forget_ended_bans()
