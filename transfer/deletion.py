"""Deleting a whole site. It can be run again if it is interrupted."""

from django.db.models import Q

from comments import actions as threads
from events.models import StoredEvent
from jobs.models import BatchJob
from live import actions as shows
from moderation import purging as moderation
from notifications import actions as notifications
from posting.models import SpamFilter
from sites.locks import lock_site
from sites.models import AddressHold, Commenter, Site, Token
from sites.models.site import new_secret
from transfer.storage import delete_files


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


def _purge(site_id: str) -> None:
    for app in (notifications, moderation, shows, threads):
        app.purge_site(site_id)
    for model in (Token, AddressHold, Commenter, SpamFilter, BatchJob, StoredEvent):
        model.objects.filter(site_id=site_id).delete()
