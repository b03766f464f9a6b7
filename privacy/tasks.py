from celery import shared_task
from celery.schedules import crontab

from privacy import actions

SCHEDULE = {
    "forget-ended-bans": {
        "task": "privacy.tasks.forget_ended_bans",
        "schedule": crontab(hour=3, minute=17),
        "options": {"expires": 3600},
    },
}


@shared_task
def forget_ended_bans() -> None:
    actions.forget_ended_bans()
