"""Keeping bans and erasures in order with what their subjects write.

A writer shares the site's lock from its last look at the author until it commits; a ban or an
erasure takes it alone. So each write either sees the ban, or is there for the ban to find.
It comes after the lock of any page or video, so nobody waits for a page while holding it.
"""

from collections.abc import Collection

from django.utils import timezone

from core.db.locks import SHARE_LOCK, lock
from core.db.sql import execute
from core.refusals import Refusal
from sites.access import banned
from sites.models import Commenter
from sites.tokens import bad_token

# Two statements, since the second has to see what committed while the first waited.
_STANDINGS = f"""
    {SHARE_LOCK};
    SELECT id, banned_until FROM sites_commenter
    WHERE site_id = %s AND id = ANY(string_to_array(%s, ' ')) AND name <> ''
"""  # noqa: S608


def lock_people(site_id: str, *, shared: bool = False) -> None:
    lock(_name_lock(site_id), shared=shared)


def recheck_people(site_id: str, ids: Collection[str]) -> dict[str, Refusal]:
    """The refusal for each of them who has been banned or erased. It holds until the commit."""
    rows = execute(_STANDINGS, [_name_lock(site_id), site_id, " ".join(ids)])
    bans, now = dict(rows), timezone.now()
    erased: dict[str, Refusal] = {each: bad_token() for each in ids if each not in bans}
    return erased | {each: banned(until) for each, until in bans.items() if until and until > now}


def recheck_person(commenter: Commenter) -> None:
    for refusal in recheck_people(commenter.site_id, [commenter.id]).values():
        raise refusal


def _name_lock(site_id: str) -> str:
    return f"people {site_id}"
