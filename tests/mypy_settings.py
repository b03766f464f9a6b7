"""The settings that mypy's Django plugin loads. Nothing connects to these addresses."""

import os

os.environ.update(
    DATABASE_URL="postgres:///unused",
    REDIS_URL="unix:///unused",
    HUBBUB_SECRET_KEY="unused",
    HUBBUB_DATA_DIR=".mypy_cache",
    HUBBUB_PUBLIC_URL="http://127.0.0.1:8000",
)

from hubbub.settings import *  # noqa: F403
