"""A web process's reader of the log. It gives the hub whatever Redis has failed to bring."""

import asyncio
import logging
import time

import msgspec

from core.concurrency.loops import per_loop, spawn
from core.db.postgres import fetch
from core.outages import OUTAGES
from events.cursor import MAX_GAPS, LogCursor
from events.registry import find_groups
from events.schemas import Event
from realtime.hub import get_hub

logger = logging.getLogger(__name__)

READ_SECONDS = 1.0
BATCH_EVENTS = 1000

_LAST = "SELECT coalesce(max(id), 0) FROM events_storedevent"
_EVENTS = """
    SELECT id, extract(epoch FROM now() - created)::float, json_build_object(
        'id', id, 'type', type, 'site_id', site_id, 'ids', ids, 'kind', kind,
        'place_id', place_id, 'data', data
    )::text
    FROM events_storedevent
"""
_NEW = f"{_EVENTS} WHERE id > %s ORDER BY id LIMIT %s"
_LATE = f"{_EVENTS} WHERE id = ANY(%s::bigint[])"

_decode = msgspec.json.Decoder(Event).decode


@per_loop
def follow_log() -> asyncio.Task[None]:
    """Start this process's reader, unless it is running."""
    return spawn(_follow())


async def _follow() -> None:
    cursor = None
    while True:
        await asyncio.sleep(READ_SECONDS)
        try:
            # From a little way back, to find the gaps there. Listeners get nothing old.
            cursor = cursor or LogCursor(max(0, (await fetch(_LAST))[0][0] - MAX_GAPS))
            await _catch_up(cursor)
        except OUTAGES:
            continue
        except Exception:
            logger.exception("The log of events could not be read")


async def _catch_up(cursor: LogCursor) -> None:
    if cursor.gaps:
        _deliver(cursor, await fetch(_LATE, [list(cursor.gaps)]))
    while rows := await fetch(_NEW, [cursor.last, BATCH_EVENTS]):
        _deliver(cursor, rows)
        if len(rows) < BATCH_EVENTS:
            break
    cursor.close_old_gaps(time.monotonic())


def _deliver(cursor: LogCursor, rows: list[tuple[int, float, str]]) -> None:
    hub, now = get_hub(), time.monotonic()
    for event_id, age, text in rows:
        cursor.advance(event_id, now)
        event = _decode(text)
        for group in find_groups(event):
            if hub.was_listening(group, now - age):
                hub.deliver(group, msgspec.to_builtins(event))
