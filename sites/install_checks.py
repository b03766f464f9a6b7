"""Where a site's widget has been seen, and which origins were refused: the install check's data.

It is kept in Redis, off the request's path, because a read never writes to the database.
"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, cast

from cachetools import TTLCache
from django.conf import settings

from core.caches import register_cache
from core.outages import REDIS_OUTAGES
from core.redis import get_redis
from core.refusals import BadInput
from sites.origins import clean_origin

KEPT_PER_SITE = 10
KEPT_FOR = timedelta(days=30)
MAX_NOTES_PER_MINUTE = 5000
PREVIEW_PAGE = "preview"

_lock = threading.Lock()
_noted: TTLCache[tuple[str, str], bool] = register_cache(TTLCache(MAX_NOTES_PER_MINUTE, ttl=60))
_writer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="loads")


class WidgetLoad(NamedTuple):
    origin: str
    page_key: str
    when: datetime


def record_widget_load(site_id: str, page_key: str, origin: str) -> None:
    """Returns at once, from a thread or from the event loop.

    `origin` is an Origin header or, where a browser sent none, its Sec-Fetch-Site.
    """
    if origin == "same-origin" and page_key != PREVIEW_PAGE:
        origin = settings.PUBLIC_ORIGIN
    if "://" not in origin:
        return
    with _lock:
        if (site_id, origin) in _noted or len(_noted) >= MAX_NOTES_PER_MINUTE:
            return
        _noted[site_id, origin] = True
    _writer.submit(_write, site_id, page_key, origin)


def get_widget_loads(site_id: str) -> list[WidgetLoad]:
    """The latest from each origin, newest first."""
    found = get_redis(site_id).zrevrange(f"seen:{site_id}", 0, -1, withscores=True)
    loads: dict[str, WidgetLoad] = {}
    for entry, seconds in cast("list[tuple[bytes, float]]", found):
        origin, _, page_key = entry.decode().partition(" ")
        loads.setdefault(origin, WidgetLoad(origin, page_key, datetime.fromtimestamp(seconds, UTC)))
    return list(loads.values())


def _write(site_id: str, page_key: str, origin: str) -> None:
    key = f"seen:{site_id}"
    with suppress(BadInput, *REDIS_OUTAGES):
        pipeline = get_redis(site_id).pipeline(transaction=False)
        pipeline.zadd(key, {f"{clean_origin(origin)} {page_key[:300]}": time.time()})
        pipeline.zremrangebyrank(key, 0, -KEPT_PER_SITE - 1)
        pipeline.expire(key, KEPT_FOR)
        pipeline.execute()
