"""Banning and trusting people."""

from datetime import datetime, timedelta

from django.utils import timezone

from core.db.sharding import update
from events.log import append
from events.schemas import Event, EventType
from moderation import log
from moderation.access import check_outranks
from moderation.acts import sweeps
from moderation.acts.base import Case, Removal
from moderation.history import find_undos, select_entries
from moderation.models import LogEntry
from sites import bans
from sites.models import FOR_GOOD, Commenter

# A timed ban that is sent twice ends a moment later the second time, and is still the same ban.
SAME_END = timedelta(seconds=10)


def ban(case: Case) -> LogEntry | None:
    """The ban commits by itself, so it holds at once. Its removals follow, a batch at a time."""
    person, terms = case.person, case.terms
    check_outranks(case.moderator, person)
    asked = timezone.now() + timedelta(minutes=terms.minutes) if terms.minutes else FOR_GOOD
    until, current = asked, _get_end(person)
    if current and (abs(asked - current) < SAME_END or (asked < current and not terms.shorten)):
        until = current
    plans = sweeps.plan_removals(case)
    if until == current and not plans and (terms.remove != Removal.ALL or _was_just_banned(person)):
        return None

    if until != current:
        bans.ban(person, until)
    entry = log.write(
        case.moderator,
        "ban",
        terms.reason,
        author=person,
        post_key=case.post.key if case.posts else "",
        until=until,
        swept=sum(plan.size for plan in plans),
        before={"banned_until": current and current.isoformat()},
    )
    sweeps.start_removals(entry, plans)
    append(Event(EventType.PERSON_BANNED, person.site_id, [person.id], data={"until": str(until)}))
    return entry


def unban(case: Case) -> LogEntry | None:
    check_outranks(case.moderator, case.person)
    if not (current := _get_end(case.person)):
        return None
    bans.unban(case.person)
    before = {"banned_until": current.isoformat()}
    return log.write(case.moderator, "unban", case.terms.reason, author=case.person, before=before)


def revert_ban(case: Case, entry: LogEntry) -> bool:
    """Its comments come back even if the ban itself has run out or been lifted.

    One that has run out can always be undone, or it would overrule earlier acts for ever.
    """
    check_outranks(case.moderator, case.person)
    has_run_out = entry.until is not None and entry.until <= timezone.now()
    if is_current := case.person.banned_until == entry.until:
        _put_back_ban(case.person, entry)
    if entry.swept:
        sweeps.start_restoring(entry)
    return is_current or has_run_out or entry.swept > 0


def revert_unban(case: Case, entry: LogEntry) -> bool:
    """A ban that has itself been undone since does not come back."""
    check_outranks(case.moderator, case.person)
    end = entry.before["banned_until"]
    earlier = select_entries(entry.site_id).filter(author=case.person, act="ban", id__lt=entry.pk)
    setting_it = earlier.filter(until=end).exclude(before__banned_until=end)
    if find_undos(setting_it.order_by("-id")[:1]):
        return False
    _put_back_ban(case.person, entry)
    return case.person.is_banned


def set_trusted(trusted: bool, case: Case) -> LogEntry | None:
    if case.person.trusted == trusted:
        return None
    update(case.person, trusted=trusted)
    act = "trust" if trusted else "distrust"
    return log.write(case.moderator, act, case.terms.reason, author=case.person)


def revert_trust(case: Case, entry: LogEntry) -> bool:
    update(case.person, trusted=entry.act == "distrust")
    return True


def _get_end(person: Commenter) -> datetime | None:
    return person.banned_until if person.is_banned else None


def _put_back_ban(person: Commenter, entry: LogEntry) -> None:
    if earlier := entry.before["banned_until"]:
        bans.ban(person, datetime.fromisoformat(earlier))
    else:
        bans.unban(person)


def _was_just_banned(person: Commenter) -> bool:
    """Otherwise even a ban with nothing to remove is logged, for earlier removals to yield to."""
    last = (
        select_entries(person.site_id).filter(author=person).without_swept().order_by("id").last()
    )
    return last is not None and last.act == "ban" and not find_undos([last])
