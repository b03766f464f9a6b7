"""Appending to the log, and pruning it."""

from datetime import timedelta

import msgspec
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from core.db.sql import execute
from events.models import StoredEvent
from events.registry import TRANSACTION_SUBSCRIBERS, WORKER_SUBSCRIBERS, find_groups
from events.schemas import Event, EventType
from realtime.publish import publish_on_commit

LIFETIME = timedelta(hours=1)
PENDING_LIFETIME = timedelta(days=30)

_APPEND = """
    INSERT INTO events_storedevent (site_id, type, ids, kind, place_id, data, pending)
    VALUES (%s, %s, string_to_array(%s, ' '), %s, %s, %s, string_to_array(%s, ' '))
    RETURNING id
"""


def append(event: Event) -> None:
    """Call it in the transaction that makes the change, as late in it as you can."""
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("An event commits with its change.")
    pending = [name for name, each in WORKER_SUBSCRIBERS.items() if each.wants(event)]
    about = event.site_id, event.type.value, " ".join(event.ids), event.kind, event.place_id
    data = msgspec.json.encode(event.data).decode()
    [(event.id,)] = execute(_APPEND, [*about, data, " ".join(pending)])
    for subscriber in TRANSACTION_SUBSCRIBERS.values():
        if subscriber.wants(event):
            subscriber.handle(event)
    for group in find_groups(event):
        publish_on_commit(group, msgspec.to_builtins(event))


@transaction.atomic
def announce_import(site_id: str) -> None:
    """Comments that arrive in bulk have this one event, and none of their own."""
    append(Event(EventType.SITE_IMPORTED, site_id))


def prune() -> None:
    now = timezone.now()
    delivered = Q(pending=[], created__lt=now - LIFETIME)
    StoredEvent.objects.filter(delivered | Q(created__lt=now - PENDING_LIFETIME)).delete()
