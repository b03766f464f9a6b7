"""One import, export or deletion at a time on a site."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.db.locks import lock, try_lock
from core.refusals import Conflict


class SiteBusy(Conflict):
    pass


@contextmanager
def lock_site(site_id: str) -> Iterator[None]:
    with try_lock(f"transfer {site_id}") as is_ours:
        if not is_ours:
            raise SiteBusy(
                "site_busy", f"An import, export or deletion is running on {site_id}. Try later."
            )
        yield


def lock_ids() -> None:
    """Until the transaction ends, no other import takes an id that this one found free."""
    lock("transfer")
