"""Django's Redis cache on the process's shared pool."""

from typing import Any

from django.core.cache.backends import redis as backend
from redis import Redis

from core.redis import get_redis


class RedisCacheClient(backend.RedisCacheClient):
    def get_client(self, *_: Any, **__: Any) -> Redis:
        return get_redis()


class RedisCache(backend.RedisCache):
    """The stock backend makes a new pool, and so a new connection, for each ASGI request."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self._class = RedisCacheClient
