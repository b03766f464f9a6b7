"""The web application: hot routes, then static files, then Django."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hubbub.settings")
django.setup()

from core.application import Application  # noqa: E402
from hubbub.urls import hot_routes  # noqa: E402

application = Application(hot_routes)
