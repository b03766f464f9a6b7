"""Which errors mean that a service is away, as opposed to a bug."""

import logging

import psycopg
import redis
from django import db

from core.refusals import Unavailable

logger = logging.getLogger(__name__)

REDIS_OUTAGES = (redis.ConnectionError, redis.TimeoutError)
OUTAGES = (db.OperationalError, db.InterfaceError, psycopg.OperationalError, *REDIS_OUTAGES)


def refuse_outage(error: Exception) -> Unavailable:
    service = "Redis" if isinstance(error, REDIS_OUTAGES) else "The database"
    logger.warning("%s is away: %s", service, str(error).partition("\n")[0])
    return Unavailable("unavailable", f"{service} is not answering. Try again in a moment.")
