"""Deleting a reader's account. They are shut out at once, and a job then erases what they wrote."""

from collections.abc import Collection

from django.db.models import Q
from django.utils import timezone

from core.db.sharding import update
from core.db.transactions import site_transaction
from events.log import append
from events.schemas import Event, EventType
from jobs.runner import Progress, start_job
from moderation.reports import erase_reporter, find_reported_keys_of
from notifications.actions import forget_reader
from posting import posts
from posting.authors import STORED_PROFILE
from posting.kinds import KINDS
from posting.models import Reason, State
from sites.bans import ADDRESS_HOLD
from sites.models import Commenter, Token
from sites.rechecks import lock_people

BATCH_POSTS = 200
# Enough for anyone but a script, which Celery then finishes with.
STEPS_AT_ONCE = 20

_BLANK = {**dict.fromkeys([*STORED_PROFILE, "email", "role"], ""), "friends": []}


def delete_account(commenter: Commenter) -> None:
    """Their comments become tombstones, and the rest goes. No ban is escaped this way.

    A nameless row stays of someone who is banned, and of a guest who may yet be for a report.
    """
    site_id = commenter.site_id
    row = Commenter.objects.filter(site_id=site_id, id=commenter.id)
    with site_transaction(site_id):
        lock_people(site_id)
        if (person := row.first()) is None:
            return
        Token.objects.filter(site_id=site_id, commenter=person).delete()
        erase_reporter(person)
        forget_reader(person)
        may_escape = person.is_guest and not person.is_banned
        reported = find_reported_keys_of(person) if may_escape else []
        if reported:
            update(person, **_BLANK, address_seen=timezone.now())
        elif person.is_banned and not person.is_guest:
            update(person, **_BLANK, address_hash="", address_seen=None)
        else:
            row.delete()
        start_job(site_id, erase_batch, steps_now=STEPS_AT_ONCE, person=person.id, keep=reported)
        append(Event(EventType.PERSON_ERASED, site_id, [person.id]))


def erase_batch(site_id: str, *, person: str, keep: Collection[str] = ()) -> Progress:
    """The tombstones with the keys in `keep` go on naming their author's id."""
    kept = [post.id for post in posts.find_posts([site_id], keep).values()]
    is_kept = Q(id__in=kept, state=State.DELETED, reason=Reason.REPORTS)
    for kind in KINDS.values():
        written = kind.select([site_id]).filter(author_id=person).exclude(is_kept)
        if batch := posts.lock_posts(written.order_by("-created")[:BATCH_POSTS]):
            posts.set_states(batch, State.DELETED)
            rows = posts.select_posts(batch)
            rows.filter(id__in=kept).update(reason=Reason.REPORTS, request_key=None)
            rows.exclude(id__in=kept).update(author=None, reason="", request_key=None)
            return {}
    return {} if any(kind.erase_traces(site_id, person) for kind in KINDS.values()) else None


def forget_ended_bans() -> None:
    """Delete what was kept of deleted accounts, once no ban needs it."""
    now = timezone.now()
    is_needed = Q(banned_until__gt=now) | Q(address_seen__gt=now - ADDRESS_HOLD)
    spent = Commenter.objects.filter(name="").exclude(is_needed)
    for site_id, person_id in spent.values_list("site_id", "id"):
        for kind in KINDS.values():
            kept = kind.select([site_id]).filter(author_id=person_id, state=State.DELETED)
            kept.update(author=None, reason="")
        spent.filter(site_id=site_id, id=person_id).delete()
