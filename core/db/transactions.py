"""Transactions whose waits are bounded, and cannot take the connections that other sites need.

A request that waits for a row's lock holds a connection. So in each process only one transaction
at a time works on a page or video, and a few on a site. The others queue here, holding nothing.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from weakref import WeakValueDictionary

from django.db import OperationalError, connection, transaction
from psycopg.errors import DeadlockDetected, LockNotAvailable

from core.refusals import Busy

CONNECTIONS_PER_SITE = 3
QUEUE_SECONDS = 3
LOCK_SECONDS = 2

# The first setting makes Citus pass the second on to its workers.
_LIMIT_WAITS = "SET LOCAL citus.propagate_set_commands = 'local'; SET LOCAL lock_timeout = %s"

_semaphores: WeakValueDictionary[tuple[str, str], threading.Semaphore] = WeakValueDictionary()
_lock = threading.Lock()


@contextmanager
def site_transaction(site_id: str, place_id: str = "") -> Iterator[None]:
    """Like `atomic`, for a write that may wait on a lock. Raises `Busy` if a wait runs out."""
    with ExitStack() as slots:
        if not connection.in_atomic_block:
            if place_id:
                slots.enter_context(_take_slot((site_id, place_id), 1))
            slots.enter_context(_take_slot((site_id, ""), CONNECTIONS_PER_SITE))
        try:
            with transaction.atomic():
                transaction.on_commit(slots.close)  # Later hooks may start transactions too.
                with connection.cursor() as cursor:
                    cursor.execute(_LIMIT_WAITS, [int(LOCK_SECONDS * 1000)])
                yield
        except OperationalError as error:
            if isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
                raise Busy from error
            raise


@contextmanager
def _take_slot(key: tuple[str, str], slots: int) -> Iterator[None]:
    with _lock:
        semaphore = _semaphores.setdefault(key, threading.Semaphore(slots))
    if not semaphore.acquire(blocking=False):
        connection.close()  # Back to the pool.
        if not semaphore.acquire(timeout=QUEUE_SECONDS):
            raise Busy
    try:
        yield
    finally:
        semaphore.release()
