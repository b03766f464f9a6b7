"""The web application: hot routes, then static files, then Django."""

import django

import hubbub.celery  # noqa: F401  (it names the settings, and views send tasks through it)

django.setup()

from core.http.application import Application  # noqa: E402
from hubbub.urls import hot_routes  # noqa: E402

application = Application(hot_routes)
