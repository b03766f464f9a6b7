"""What Redis counts for each video: hearts and viewers.

Hearts are a running count that is never reset. A tick that is repeated, doubled or killed
half-way therefore stores the same total or a later one, and neither adds nor loses a tap.
"""

import time
from collections.abc import Awaitable, Iterable, Mapping
from datetime import datetime
from typing import cast

import msgspec

from core.redis import get_async_redis, get_redis

# Each script takes one JSON value, and returns a count for each video in `found`.
_PRELUDE = """
local given, found = cjson.decode(ARGV[1]), {}
local DAY, VIEWERS_EXPIRE_SECONDS = 86400, 6
local now = tonumber(redis.call('TIME')[1])
local function tally(video) return 'live:tally:' .. video end
local function get(video, field) return tonumber(redis.call('HGET', tally(video), field)) or 0 end
local function total(video) return get(video, 'base') + get(video, 'taps') end
local function set(video, field, value)
  redis.call('HSET', tally(video), field, value)
  redis.call('EXPIRE', tally(video), DAY)
end
local function viewers(video)
  local key, sum = 'live:viewers:' .. video, 0
  local reports = redis.call('HGETALL', key)
  for i = 1, #reports, 2 do
    local report = cjson.decode(reports[i + 1])
    if report[2] + VIEWERS_EXPIRE_SECONDS > now then sum = sum + report[1]
    else redis.call('HDEL', key, reports[i]) end
  end
  return sum
end
"""


def _script(body: str) -> str:
    return f"{_PRELUDE}{body}\nreturn cjson.encode(found)"


# The sequence number makes it safe to send a batch again after a time-out.
_ADD = _script("""
local writer = 'live:writer:' .. given.writer
if given.sequence > (tonumber(redis.call('GET', writer)) or 0) then
  redis.call('SET', writer, given.sequence, 'EX', DAY)
  for video, taps in pairs(given.hearts) do
    set(video, 'taps', get(video, 'taps') + taps)
    redis.call('SADD', 'live:tapped', video)
  end
end""")

# `base` is what the database held when the count began. A count below the database's means
# that Redis came back from an old snapshot.
_READ_HEARTS = _script("""
for video, stored in pairs(given) do
  if redis.call('HEXISTS', tally(video), 'base') == 0 then set(video, 'base', stored) end
  if total(video) < stored then set(video, 'base', stored - get(video, 'taps')) end
  found[video] = total(video)
end""")

_SETTLE_HEARTS = _script("""
for video, stored in pairs(given) do
  if total(video) <= stored then redis.call('SREM', 'live:tapped', video) end
  set(video, 'stored', stored)
  redis.call('SADD', 'live:active', video)
end""")

_REPORT_VIEWERS = _script("""
for video, count in pairs(given.viewers) do
  redis.call('HSET', 'live:viewers:' .. video, given.writer, cjson.encode({count, now}))
  redis.call('EXPIRE', 'live:viewers:' .. video, VIEWERS_EXPIRE_SECONDS)
  redis.call('SADD', 'live:active', video)
  found[video] = viewers(video)
end""")

_COUNT_VIEWERS = _script("found[given] = viewers(given)")

_TAKE_ACTIVITY = _script("""
for _, video in ipairs(redis.call('SMEMBERS', 'live:active')) do
  local watching = viewers(video)
  local standing = watching .. ' ' .. get(video, 'stored')
  if standing ~= redis.call('HGET', tally(video), 'standing') then
    found[video] = watching
    set(video, 'standing', standing)
  end
  if watching == 0 then redis.call('SREM', 'live:active', video) end
end
for _, video in ipairs(given) do found[video] = viewers(video) end""")

Counts = Mapping[str, int]

_decode = msgspec.json.Decoder(dict[str, int]).decode


async def add_hearts(*, writer: str, sequence: int, hearts: Counts) -> None:
    await _run_async(_ADD, {"writer": writer, "sequence": sequence, "hearts": hearts})


async def report_viewers(*, writer: str, viewers: Counts) -> Counts:
    """Trade one process's counts for the totals. A process that stops reporting drops out."""
    return await _run_async(_REPORT_VIEWERS, {"writer": writer, "viewers": viewers})


def count_viewers(video_id: str) -> int:
    return _run(_COUNT_VIEWERS, video_id)[video_id]


def list_tapped() -> list[str]:
    """The videos with hearts that the database may not have yet."""
    return [each.decode() for each in cast("set[bytes]", get_redis().smembers("live:tapped"))]


def read_hearts(stored: Counts) -> Counts:
    """The totals now. `stored` must have been read from the database before this call."""
    return _run(_READ_HEARTS, stored)


def settle_hearts(stored: Counts) -> None:
    _run(_SETTLE_HEARTS, stored)


def take_activity(also: Iterable[str]) -> Counts:
    """The viewers of these videos, and of any whose viewers or hearts changed since last asked."""
    return _run(_TAKE_ACTIVITY, list(also))


def move_mark(job: str, to: datetime) -> datetime | None:
    """Note how far a job has got. Returns the mark before, unless that is over a minute old."""
    before = cast("bytes | None", get_redis().set(f"live:mark:{job}", str(to), ex=60, get=True))
    return datetime.fromisoformat(before.decode()) if before else None


def take_turn(job: str, seconds: int) -> bool:
    """True for one caller in each period, however many beats are running."""
    period = int(time.time() / seconds)
    return bool(get_redis().set(f"live:turn:{job}:{period}", 1, nx=True, ex=2 * seconds))


def _run(script: str, given: object) -> Counts:
    return _decode(cast("bytes", get_redis().eval(script, 0, msgspec.json.encode(given))))


async def _run_async(script: str, given: object) -> Counts:
    reply = get_async_redis().eval(script, 0, msgspec.json.encode(given))
    return _decode(await cast("Awaitable[bytes]", reply))
