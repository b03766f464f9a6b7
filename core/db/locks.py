"""PostgreSQL's advisory locks, by name. Each dies with its holder's connection."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.db.sql import execute

_CALL = "SELECT {}(hashtextextended(%s, 0))"
# For a caller that sends it ahead of a statement of its own. It takes the name.
SHARE_LOCK = _CALL.format("pg_advisory_xact_lock_shared")


def lock(name: str, *, shared: bool = False) -> None:
    """Wait for the lock, and hold it until the transaction ends."""
    _call("pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock", name)


def lock_if_free(name: str) -> bool:
    """Like `lock`, but it returns False rather than wait."""
    return _call("pg_try_advisory_xact_lock", name)


@contextmanager
def try_lock(name: str) -> Iterator[bool]:
    """Hold the lock across transactions, if nobody has it."""
    is_ours = _call("pg_try_advisory_lock", name)
    try:
        yield is_ours
    finally:
        if is_ours:
            _call("pg_advisory_unlock", name)


def _call(function: str, name: str) -> bool:
    [(answer,)] = execute(_CALL.format(function), [name])
    return bool(answer)
