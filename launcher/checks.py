"""What `up` checks before it serves. Each message names the remedy."""

import resource
from collections.abc import Iterator
from ipaddress import ip_address

import redis
from django.conf import settings

from launcher.console import StartError

SHORTEST_SECRET_KEY = 32
FEWEST_OPEN_FILES = 10_000


def check_secret_key() -> None:
    if len(settings.SECRET_KEY) < SHORTEST_SECRET_KEY:
        raise StartError(
            "HUBBUB_SECRET_KEY is too short. Make one with `openssl rand -hex 32`, or unset it."
        )


def check_redis() -> None:
    for url in settings.REDIS_URLS:
        try:
            with redis.Redis.from_url(url, socket_timeout=2, socket_connect_timeout=2) as client:
                client.ping()
        except (redis.RedisError, ValueError) as error:
            raise StartError(f"Cannot reach Redis ({error}). Check REDIS_URL.") from error


def is_local() -> bool:
    """Whether the public URL leads only to this machine."""
    try:
        return ip_address(settings.PUBLIC_HOST).is_loopback
    except ValueError:
        return bool(settings.PUBLIC_HOST == "localhost")


def list_warnings() -> Iterator[str]:
    if settings.DEBUG:
        yield "Errors show Hubbub's insides to visitors. Unset HUBBUB_DEBUG."
    if settings.PUBLIC_URL.startswith("https:"):
        if not settings.TRUSTED_PROXIES:
            yield (
                "All visitors seem to have the proxy's address, so guests share their limits. "
                "Set HUBBUB_TRUSTED_PROXIES to the proxy's address."
            )
    elif not is_local():
        yield "HTTPS pages cannot embed from HTTP. Add TLS and an https:// HUBBUB_PUBLIC_URL."
    if (files := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) < FEWEST_OPEN_FILES:
        yield f"Each web worker can hold under {files} viewers. Raise the limit with `ulimit -n`."
