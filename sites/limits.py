"""Rate limits, counted in Redis, or in this process while Redis is away."""

import math
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple, cast

import msgspec
from cachetools import LRUCache, TTLCache

from core.caches import register_cache
from core.outages import REDIS_OUTAGES
from core.redis import get_redis
from core.refusals import TooFast

REDIS_RETRY_SECONDS = 2

# A window opens at a key's first use. The batch travels as one JSON value each way, which is
# far cheaper for the client to pack than an argument per number.
_COUNT = """
local counts = {}
for i, window in ipairs(cjson.decode(ARGV[1])) do
  local key = 'limit:' .. window[1]
  local used = redis.call('INCR', key)
  if used == 1 then redis.call('EXPIRE', key, window[2]) end
  counts[i] = {used, math.max(1, math.ceil(redis.call('PTTL', key) / 1000))}
end
return cjson.encode(counts)
"""

_lock = threading.Lock()
_windows: LRUCache[str, tuple[float, int]] = register_cache(LRUCache(maxsize=100_000))
_outage: TTLCache[str, bool] = register_cache(TTLCache(maxsize=1, ttl=REDIS_RETRY_SECONDS))


class Limit(NamedTuple):
    key: str
    most: int
    seconds: int


def check_limit(key: str, limit: int, seconds: int) -> None:
    [wait] = use([Limit(key, limit, seconds)])
    if wait:
        raise too_fast(wait)


def too_fast(wait: int) -> TooFast:
    return TooFast("too_fast", f"That is too many in a row. Try again in {wait} s.", wait)


def use(limits: Sequence[Limit]) -> list[int]:
    """Count one use of each limit, and return the seconds to wait for each: 0 if within it."""
    hits = count_hits([(limit.key, limit.seconds) for limit in limits])
    return [
        left if used > limit.most else 0 for limit, (used, left) in zip(limits, hits, strict=True)
    ]


def count_hits(windows: Sequence[tuple[str, int]]) -> list[tuple[int, int]]:
    """Add a hit to each (key, seconds), and return its (hits so far, seconds left)."""
    if not windows:
        return []
    with _lock:
        if _outage.get("redis"):
            return [_count_here(*window) for window in windows]
    try:
        counts = get_redis().eval(_COUNT, 0, msgspec.json.encode(windows))
    except REDIS_OUTAGES:
        with _lock:
            _outage["redis"] = True
        return count_hits(windows)
    return msgspec.json.decode(cast("bytes", counts), type=list[tuple[int, int]])


def _count_here(key: str, seconds: int) -> tuple[int, int]:
    now = time.monotonic()
    ends, used = _windows.get(key, (0.0, 0))
    if ends <= now:
        ends, used = now + seconds, 0
    _windows[key] = ends, used + 1
    return used + 1, math.ceil(ends - now)
