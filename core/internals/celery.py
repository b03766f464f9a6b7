"""Celery's worker and beat, where they have no setting for what we need."""

import logging
import time
from datetime import UTC, datetime
from typing import Any

from celery import beat
from celery.worker import consumer
from celery.worker.state import maybe_shutdown
from kombu import Connection

logger = logging.getLogger(__name__)

CLOCK_STEP_SECONDS = 2
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Consumer(consumer.Consumer):
    """Tries a lost Redis each second. Celery's own backs off to 30, and hearts would wait."""

    def ensure_connected(self, conn: Connection) -> Connection:
        return conn.ensure_connection(
            lambda error, _: logger.warning("Redis is away: %s", error),
            interval_start=1,
            interval_step=0,
            callback=maybe_shutdown,
        )


class Scheduler(beat.Scheduler):
    """Stores nothing, and runs every task when it starts and when the clock is put back.

    Celery's own waits until the clock reaches each task's last run again. With no stored runs,
    starting with all of them keeps daily tasks going on an install that restarts more often.
    """

    max_interval = 1  # It cannot watch the clock while it sleeps.
    _last_tick = 0.0

    def setup_schedule(self) -> None:
        """Without Celery's entry that clears old results, of which there are none."""
        self.merge_inplace(self.app.conf.beat_schedule)

    def tick(self, *args: Any, **kwargs: Any) -> float:
        now = time.time()
        if not self._last_tick or now < self._last_tick - CLOCK_STEP_SECONDS:
            for entry in self.schedule.values():
                entry.last_run_at = _LONG_AGO
            self.populate_heap()
        self._last_tick = now
        return super().tick(*args, **kwargs)
