"""Peers that act as proxies and are not believed, noted so that the operator can be told."""

import time
from contextlib import suppress
from typing import cast

from cachetools import TTLCache

from core.caches import register_cache
from core.http.proxies import is_trusted_proxy
from core.outages import REDIS_OUTAGES
from core.redis import get_async_redis, get_redis

# Any visitor can send the header, so few addresses are kept, and not for long.
MOST_KEPT = 5
KEPT_SECONDS = 3600
MAX_NOTES_PER_MINUTE = 20

_KEY = "unknown-proxies"
_noted: TTLCache[str, bool] = register_cache(TTLCache(MAX_NOTES_PER_MINUTE, ttl=60))


async def note_unknown_proxy(peer: str) -> None:
    if peer in _noted or len(_noted) >= MAX_NOTES_PER_MINUTE:
        return
    _noted[peer] = True
    now = time.time()
    pipeline = get_async_redis().pipeline(transaction=False)
    pipeline.zadd(_KEY, {peer: now})
    pipeline.zremrangebyscore(_KEY, 0, now - KEPT_SECONDS)
    pipeline.zremrangebyrank(_KEY, 0, -MOST_KEPT - 1)
    pipeline.expire(_KEY, KEPT_SECONDS)
    with suppress(*REDIS_OUTAGES):
        await pipeline.execute()


def list_unknown_proxies() -> list[str]:
    """Those of the last hour that are still not believed; none while Redis is away."""
    try:
        found = get_redis().zrangebyscore(_KEY, time.time() - KEPT_SECONDS, "+inf")
    except REDIS_OUTAGES:
        return []
    peers = sorted(peer.decode() for peer in cast("list[bytes]", found))
    return [peer for peer in peers if not is_trusted_proxy(peer)]
