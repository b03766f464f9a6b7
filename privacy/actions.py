"""Deleting a reader's account. It can be run again if it is interrupted."""

from django.db import transaction
from django.utils import timezone

from comments import actions as threads
from core.db.sharding import update
from live import actions as shows
from moderation.reports import erase_reporter
from notifications import actions as notifications
from sites.models import Commenter, Token


def delete_account(commenter: Commenter) -> None:
    """Their comments become tombstones, and the rest goes. A ban is not escaped this way."""
    _erase_traces(commenter)
    with transaction.atomic():
        Token.objects.filter(site_id=commenter.site_id, commenter=commenter).delete()
        if commenter.is_banned and not commenter.is_guest:
            blanks = dict.fromkeys(["name", "email", "role", "address_hash"], "")
            update(commenter, **blanks, friends=[], address_seen=None)
        else:
            Commenter.objects.filter(site_id=commenter.site_id, id=commenter.id).delete()
    _erase_traces(commenter)  # Whatever they sent from another tab meanwhile.


def forget_ended_bans() -> None:
    """Delete what was kept of deleted accounts, to make their bans hold."""
    Commenter.objects.filter(name="").exclude(banned_until__gt=timezone.now()).delete()


def _erase_traces(commenter: Commenter) -> None:
    threads.erase_author(commenter)
    shows.erase_author(commenter)
    erase_reporter(commenter)
    notifications.forget_reader(commenter)
