"""Deleting a reader's account, or a whole site. Either can be run again if it is interrupted."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from comments import actions as threads
from core.db.sharding import update
from live import actions as shows
from moderation import actions as moderation
from moderation.reports import erase_reporter
from notifications import actions as notifications
from sites.models import AddressHold, Commenter, Site, SpamFilter, Token
from sites.models.site import new_secret
from transfer.locks import lock_site
from transfer.storage import delete_files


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


def delete_site(site: Site) -> None:
    """The site's own row goes last, so that an interrupted deletion can be finished."""
    name = site.name
    with lock_site(name):
        # Nobody knows the new secret, so nobody can sign in and post behind the purge.
        Site.objects.filter(name=name).update(who_may_post=Site.Who.SSO, sso_secret=new_secret())
        Token.objects.filter(site_id=name).delete()
        _purge(name)
        delete_files(Q(site_id=name))
        Site.objects.filter(name=name).delete()
        _purge(name)  # What arrived meanwhile would belong to the next site of this name.


def _erase_traces(commenter: Commenter) -> None:
    threads.erase_author(commenter)
    shows.erase_author(commenter)
    erase_reporter(commenter)
    notifications.forget_reader(commenter)


def _purge(site_id: str) -> None:
    for app in (notifications, moderation, shows, threads):
        app.purge_site(site_id)
    for model in (Token, AddressHold, Commenter, SpamFilter):
        model.objects.filter(site_id=site_id).delete()
