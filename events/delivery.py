"""Handing events to the worker subscribers. A site whose events fail holds up no other."""

import logging
import time

from django.db import transaction
from django.db.models import F, Func, QuerySet, Value

from core.outages import OUTAGES
from events.models import StoredEvent
from events.registry import WORKER_SUBSCRIBERS

logger = logging.getLogger(__name__)

BATCH_EVENTS = 500


def deliver_pending(*, seconds: float) -> None:
    """Take the sites in turn, a batch each, until nothing is left or the time is up."""
    deadline = time.monotonic() + seconds
    sites = _select_pending().values_list("site_id", "pending").distinct()
    turns = sorted({(site_id, name) for site_id, names in sites for name in names})
    while turns and time.monotonic() < deadline:
        turns = [turn for turn in turns if _deliver_batch(*turn)]


def _deliver_batch(site_id: str, name: str) -> bool:
    """Returns whether there may be more."""
    theirs = _select_pending().filter(site_id=site_id, pending__contains=[name])
    try:
        with transaction.atomic():
            rows = list(theirs.select_for_update(skip_locked=True).order_by("id")[:BATCH_EVENTS])
            if rows:
                WORKER_SUBSCRIBERS[name].handle([row.to_event() for row in rows])
                others = Func(F("pending"), Value(name), function="array_remove")
                theirs.filter(id__in=[row.pk for row in rows]).update(pending=others)
    except OUTAGES:
        raise
    except Exception:
        logger.exception("The subscriber %s failed on %s, and will be tried again", name, site_id)
        return False
    return len(rows) == BATCH_EVENTS


def _select_pending() -> QuerySet[StoredEvent]:
    return StoredEvent.objects.exclude(pending=[])
