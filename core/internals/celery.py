"""Celery's worker, where it has no setting for what we need."""

import logging

from celery.worker import consumer
from celery.worker.state import maybe_shutdown
from kombu import Connection

logger = logging.getLogger(__name__)


class Consumer(consumer.Consumer):
    """Tries a lost Redis each second. Celery's own backs off to 30, and hearts would wait."""

    def ensure_connected(self, conn: Connection) -> Connection:
        return conn.ensure_connection(
            lambda error, _: logger.warning("Redis is away: %s", error),
            interval_start=1,
            interval_step=0,
            callback=maybe_shutdown,
        )
