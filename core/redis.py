"""One blocking connection pool per Redis server and process.

With several servers, `key` picks one: pass the same key for data that belongs together.
"""

import zlib
from functools import cache
from typing import Any

import redis
import redis.asyncio
from django.conf import settings

from core.concurrency.loops import per_loop

# Short, because every caller has something better to do than wait for a Redis that hangs.
TIMEOUT_SECONDS = 0.5
_POOL: dict[str, Any] = {
    "max_connections": 20,
    "timeout": TIMEOUT_SECONDS,
    "socket_timeout": TIMEOUT_SECONDS,
    "socket_connect_timeout": TIMEOUT_SECONDS,
}

_get_async_clients = per_loop(dict[str, redis.asyncio.Redis])


def get_redis(key: str = "") -> redis.Redis:
    return _connect(_choose_url(key))


def get_async_redis(key: str = "") -> redis.asyncio.Redis:
    clients = _get_async_clients()
    url = _choose_url(key)
    if url not in clients:
        pool = redis.asyncio.BlockingConnectionPool.from_url(url, **_POOL)
        clients[url] = redis.asyncio.Redis.from_pool(pool)
    return clients[url]


async def close() -> None:
    for client in _get_async_clients().values():
        await client.aclose()


def _choose_url(key: str) -> str:
    urls: list[str] = settings.REDIS_URLS
    return urls[zlib.crc32(key.encode()) % len(urls)]


@cache
def _connect(url: str) -> redis.Redis:
    return redis.Redis.from_pool(redis.BlockingConnectionPool.from_url(url, **_POOL))
