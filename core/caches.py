"""A register of what the process keeps in memory, so that it can all be dropped at once."""

from typing import Protocol, TypeVar


class Clearable(Protocol):
    def clear(self) -> None: ...


T = TypeVar("T", bound=Clearable)

_caches: list[Clearable] = []


def register_cache(cache: T) -> T:
    _caches.append(cache)
    return cache


def clear_caches() -> None:
    for cache in _caches:
        cache.clear()
