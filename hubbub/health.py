"""What can fail while requests are still answered: periodic tasks, and room on the disk."""

import math
import shutil
import time

from celery import shared_task
from django.conf import settings

from core.redis import get_redis

HEARTBEAT_KEY = "beat:heartbeat"
STALLED_SECONDS = 30
FULL_DISK_BYTES = 256 * 1024**2


@shared_task
def note_heartbeat() -> None:
    """Goes the way of every periodic task, so it also stops when no worker takes them."""
    get_redis().set(HEARTBEAT_KEY, time.time())


def measure_heartbeat_age(noted: bytes | str | None) -> float:
    """Seconds. One from the future, noted before the clock was put back, is no sign of life."""
    return abs(time.time() - float(noted)) if noted else math.inf


def measure_free_disk() -> int:
    """Bytes, on the data folder's disk."""
    return shutil.disk_usage(settings.DATA_DIR).free
