"""The Celery application. Each app's tasks.py brings its own beat entries in `SCHEDULE`."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import django
from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hubbub.settings")

app = Celery("hubbub")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@app.on_after_finalize.connect
def gather_schedule(**_: Any) -> None:
    django.setup()
    for name in settings.HUBBUB_APPS:
        if find_spec(f"{name}.tasks"):
            app.conf.beat_schedule.update(getattr(import_module(f"{name}.tasks"), "SCHEDULE", {}))
