"""One long job at a time on a site. The lock dies with its holder's connection."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.db.sql import execute
from core.refusals import Refusal


class Busy(Refusal):
    status = 409


@contextmanager
def lock_site(site_id: str) -> Iterator[None]:
    if not _call("pg_try_advisory_lock", f"transfer {site_id}"):
        raise Busy(
            "site_busy", f"An import, export or deletion is running on {site_id}. Try later."
        )
    try:
        yield
    finally:
        _call("pg_advisory_unlock", f"transfer {site_id}")


def lock_ids() -> None:
    """Until the transaction ends, no other import takes an id that this one found free."""
    _call("pg_advisory_xact_lock", "transfer")


def _call(function: str, name: str) -> bool:
    [(answer,)] = execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
    return bool(answer)
