from django.conf import settings

from hubbub.celery import app
from hubbub.monitoring import TASK_QUEUES
from live.models import MOMENT_SECONDS


def test_every_entry_names_a_task_and_a_queue_that_has_a_worker():
    app.loader.import_default_modules()
    entries = app.conf.beat_schedule.values()

    assert entries
    assert [each["task"] for each in entries if each["task"] not in app.tasks] == []
    assert {each["options"]["queue"] for each in entries} == set(TASK_QUEUES)


def test_moments_are_recorded_as_often_as_the_chart_assumes():
    assert settings.CELERY_BEAT_SCHEDULE["live.tasks.record_moments"]["schedule"] == MOMENT_SECONDS
