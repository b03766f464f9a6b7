"""Rate limits, counted in Redis, or in this process while Redis is away."""

import math
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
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
_TAKE = """
local function take(group)
  for place, limit in ipairs(group) do
    local key = 'limit:' .. limit[1]
    if (tonumber(redis.call('GET', key)) or 0) >= limit[2] then
      return {place - 1, math.max(1, math.ceil(redis.call('PTTL', key) / 1000))}
    end
  end
  for _, limit in ipairs(group) do
    local key = 'limit:' .. limit[1]
    if redis.call('INCR', key) == 1 then redis.call('EXPIRE', key, limit[3]) end
  end
  return {0, 0}
end
local results = {}
for i, group in ipairs(cjson.decode(ARGV[1])) do results[i] = take(group) end
return cjson.encode(results)
"""
_GIVE_BACK = """
for _, name in ipairs(cjson.decode(ARGV[1])) do
  if redis.call('DECR', 'limit:' .. name) <= 0 then redis.call('DEL', 'limit:' .. name) end
end
"""

_lock = threading.Lock()
_windows: LRUCache[str, tuple[float, int]] = register_cache(LRUCache(maxsize=100_000))
_outage: TTLCache[str, bool] = register_cache(TTLCache(maxsize=1, ttl=REDIS_RETRY_SECONDS))


class Limit(NamedTuple):
    key: str
    most: int
    seconds: int
    code: str = "too_fast"
    detail: str = "That is too many in a row."

    def refuse(self, wait: int) -> TooFast:
        return TooFast(self.code, f"{self.detail} Try again in {wait} s.", wait)


def check_limit(key: str, limit: int, seconds: int) -> None:
    if refusal := take([[Limit(key, limit, seconds)]])[0]:
        raise refusal


def use(limits: Sequence[Limit]) -> list[int]:
    """Count one use of each limit, and return the seconds to wait for each: 0 if within it."""
    return [wait for _, wait in _take([[limit] for limit in limits])]


def take(groups: Sequence[Sequence[Limit]]) -> list[TooFast | None]:
    """Count one use of all the limits in each group or, if one of them is used up, of none."""
    results = zip(groups, _take(groups), strict=True)
    return [group[place].refuse(wait) if wait else None for group, (place, wait) in results]


def give_back(limits: Iterable[Limit]) -> None:
    """Undo a `take` for something that then failed."""
    keys = [limit.key for limit in limits]
    with _lock:
        for key in filter(_windows.__contains__, keys):
            ends, used = _windows[key]
            _windows[key] = ends, max(0, used - 1)
    with suppress(*REDIS_OUTAGES):
        get_redis().eval(_GIVE_BACK, 0, msgspec.json.encode(keys))


def _take(groups: Sequence[Sequence[Limit]]) -> list[tuple[int, int]]:
    """For each group, the place of the limit that is used up and its seconds left, or zeros."""
    with _lock:
        if _outage.get("redis") or not any(groups):
            return list(map(_take_here, groups))
    asked = msgspec.json.encode([[limit[:3] for limit in group] for group in groups])
    try:
        results = get_redis().eval(_TAKE, 0, asked)
    except REDIS_OUTAGES:
        with _lock:
            _outage["redis"] = True
        return _take(groups)
    return msgspec.json.decode(cast("bytes", results), type=list[tuple[int, int]])


def _take_here(group: Sequence[Limit]) -> tuple[int, int]:
    now = time.monotonic()
    windows = {}
    for place, limit in enumerate(group):
        ends, used = _windows.get(limit.key, (0.0, 0))
        if ends <= now:
            ends, used = now + limit.seconds, 0
        if used >= limit.most:
            return place, math.ceil(ends - now)
        windows[limit.key] = ends, used + 1
    _windows.update(windows)
    return 0, 0
