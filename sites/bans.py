"""Bans. They hold on one site, since a commenter belongs to one."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from core.db.sharding import update
from core.db.sql import execute
from sites.models import FOR_GOOD, AddressHold, Commenter

ADDRESS_HOLD = timedelta(days=7)

_HELD = """
    SELECT address_hash FROM sites_addresshold
    WHERE site_id = %s AND address_hash = ANY(%s::text[]) AND until > %s
"""


@transaction.atomic
def ban(commenter: Commenter, until: datetime = FOR_GOOD) -> None:
    """In place of any ban that they have."""
    unban(commenter)
    update(commenter, banned_until=until)
    if commenter.address_hash:
        AddressHold.objects.create(
            site_id=commenter.site_id,
            commenter=commenter,
            address_hash=commenter.address_hash,
            until=min(until, timezone.now() + ADDRESS_HOLD),
        )


@transaction.atomic
def unban(commenter: Commenter) -> None:
    update(commenter, banned_until=None)
    AddressHold.objects.filter(site_id=commenter.site_id, commenter=commenter).delete()


def find_held_addresses(site_id: str, address_hashes: Collection[str]) -> set[str]:
    """Those that a banned person has used. A guest there is very likely that person again."""
    if not address_hashes:
        return set()
    return {held for (held,) in execute(_HELD, [site_id, list(address_hashes), timezone.now()])}
