"""The removals that go with a ban, and their undo: jobs that take a batch at a time.

Each removal has an entry of its own in the log, caused by the ban's.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from jobs.runner import Progress, advance_job, start_job
from moderation.acts import verdicts
from moderation.acts.base import Case, Removal
from moderation.history import find_overruling, find_undos, select_entries
from moderation.models import UNDO, LogEntry
from posting import posts
from posting.kinds import KINDS
from posting.models import Post, State
from sites.models import Commenter
from sites.rechecks import lock_people

BATCH_POSTS = 200
# Up to this many batches are done while the moderator waits. Of more, only the first is.
BATCHES_AT_ONCE = 5

_STANDING = (State.VISIBLE, State.HELD)


class Plan(NamedTuple):
    """The comments of one kind that a ban removes. `choice` is what `_select` takes."""

    choice: dict[str, Any]
    size: int


def plan_removals(case: Case) -> list[Plan]:
    terms, cited = case.terms, [post.key for post in case.posts]
    common = {"remove": terms.remove, "for_good": not terms.minutes, "cited": cited}
    common["at"] = timezone.now().isoformat()
    choices: list[dict[str, Any]] = [{"kind": name, **common} for name in sorted(KINDS)]
    person = case.person
    plans = [Plan(each, _select(person.site_id, person.id, **each).count()) for each in choices]
    return [plan for plan in plans if plan.size]


def start_removals(ban: LogEntry, plans: Sequence[Plan]) -> None:
    for plan in plans:
        steps = _count_steps_now(plan.size)
        start_job(ban.site_id, remove_batch, steps_now=steps, ban_id=ban.pk, choice=plan.choice)


def start_restoring(ban: LogEntry) -> None:
    start_job(ban.site_id, restore_batch, steps_now=_count_steps_now(ban.swept), ban_id=ban.pk)


def remove_batch(
    site_id: str,
    *,
    ban_id: int,
    choice: dict[str, Any],
    until: str = "",
    spared: Sequence[str] = (),
) -> Progress:
    """Newest first, since those are the ones in front of readers."""
    ban = select_entries(site_id).prefetch_related("author").get(id=ban_id)
    # An earlier ban's removals come first, or undoing this one would bring them back.
    bans = select_entries(site_id).filter(act="ban", author_id=ban.author_id, id__lt=ban_id)
    earlier = list(bans.values_list("id", flat=True))
    if advance_job(site_id, remove_batch, ban_id__in=earlier, choice__kind=choice["kind"]):
        return {}
    rows = _select(site_id, ban.author_id, **choice).exclude(id__in=spared)
    # Once they may post again, what they then write is none of this ban's business.
    if bound := until or (None if _has_held_throughout(ban) else ban.created):
        rows = rows.filter(created__lte=bound)
    batch = list(rows.order_by("-created")[:BATCH_POSTS])
    locked = posts.lock_posts(batch)
    lock_people(site_id, shared=True)  # So an undo either stops this batch or finds it.
    if not batch or find_undos([ban]):
        return None
    moderator = Commenter(id=ban.moderator_id, site_id=site_id, name=ban.moderator_name)
    spared = [*spared, *_find_brought_back(ban, locked)]
    standing = [post for post in locked if post.state in _STANDING and post.id not in spared]
    verdicts.decide(moderator, "remove", standing, ban.reason, cause=ban)
    progress = {"until": batch[-1].created.isoformat(), "spared": spared}
    return progress if len(batch) == BATCH_POSTS else None


def restore_batch(site_id: str, *, ban_id: int, after: int = 0) -> Progress:
    removals = select_entries(site_id).filter(cause_id=ban_id, act="remove", id__gt=after)
    batch = list(removals.order_by("id")[:BATCH_POSTS])
    found = posts.find_posts([site_id], [entry.post_key for entry in batch])
    posts.lock_posts(found.values())
    lock_people(site_id, shared=True)
    verdicts_by_entry = {entry: found[entry.post_key] for entry in batch if entry.post_key in found}
    for entry, post in verdicts_by_entry.items():
        entry.post_key = post.key  # Its page may have been merged since it was read.
    overruled = find_overruling(verdicts_by_entry, verdicts.OVERRULERS)
    verdicts.revert({e: post for e, post in verdicts_by_entry.items() if e not in overruled})
    return {"after": batch[-1].pk} if len(batch) == BATCH_POSTS else None


def _has_held_throughout(ban: LogEntry) -> bool:
    later = select_entries(ban.site_id).filter(author_id=ban.author_id, id__gt=ban.pk)
    is_banned = bool(ban.author and ban.author.is_banned)
    return is_banned and not later.filter(act__in=["ban", "unban"]).exists()


def _find_brought_back(ban: LogEntry, batch: Sequence[Post]) -> list[str]:
    """The ids of those that a moderator has published, or put back, since the ban."""
    ids = {post.key: post.id for post in batch}
    later = select_entries(ban.site_id).filter(post_key__in=ids, id__gt=ban.pk)
    changes = later.filter(act__in=["approve", "restore", UNDO], revision__isnull=False)
    return [ids[key] for key in changes.values_list("post_key", flat=True)]


def _select(
    site_id: str,
    author_id: str | None,
    *,
    kind: str,
    remove: str,
    for_good: bool,
    cited: list[str],
    at: str,
) -> QuerySet[Any]:
    rows = KINDS[kind].select([site_id]).filter(author_id=author_id, state__in=_STANDING)
    if remove == Removal.ALL:
        return rows
    ids = [post.id for post in KINDS[kind].find([site_id], cited).values()]
    cleared = KINDS[kind].get_cleared_by_ban(
        site_id, ids, for_good=for_good, at=datetime.fromisoformat(at)
    )
    return rows.filter(cleared | Q(id__in=ids) if remove == Removal.CITED else cleared)


def _count_steps_now(comments: int) -> int:
    return BATCHES_AT_ONCE + 1 if comments <= BATCHES_AT_ONCE * BATCH_POSTS else 1
