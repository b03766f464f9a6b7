"""Bans. They hold on one site, since a commenter belongs to one."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.db.sharding import update
from sites.models import FOR_GOOD, AddressHold, Commenter

ADDRESS_HOLD = timedelta(days=7)


@transaction.atomic
def ban(commenter: Commenter, until: datetime | None = None) -> bool:
    """Ban until a time, or for good. Returns whether that changed anything."""
    until = until or FOR_GOOD
    row = Commenter.objects.filter(site_id=commenter.site_id, id=commenter.id)
    changed = row.exclude(banned_until=until).update(banned_until=until)
    commenter.banned_until = until
    if changed and commenter.address_hash:
        _holds(commenter).delete()
        AddressHold.objects.create(
            site_id=commenter.site_id,
            commenter=commenter,
            address_hash=commenter.address_hash,
            until=min(until, timezone.now() + ADDRESS_HOLD),
        )
    return bool(changed)


@transaction.atomic
def unban(commenter: Commenter) -> bool:
    was_banned = commenter.is_banned
    update(commenter, banned_until=None)
    _holds(commenter).delete()
    return was_banned


def _holds(commenter: Commenter) -> QuerySet[AddressHold]:
    return AddressHold.objects.filter(site_id=commenter.site_id, commenter=commenter)
