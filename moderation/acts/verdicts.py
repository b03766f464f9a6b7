"""Publishing and hiding comments, and taking that back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import OuterRef, Subquery

from core.refusals import BadInput
from moderation import log
from moderation.access import select_author
from moderation.acts.base import Case
from moderation.history import Overrulers, select_entries
from moderation.models import HOLD, LogEntry, Report
from moderation.reports import get_open_reports
from posting import posts
from posting.kinds import KINDS, kind_of
from posting.models import Post, Reason, State
from sites.models import Commenter

OUTCOMES = {
    "approve": State.VISIBLE,
    "restore": State.VISIBLE,
    "remove": State.REMOVED,
    "spam": State.SPAM,
}
OVERRULERS = Overrulers(on_comment=(*OUTCOMES, HOLD), on_person=("ban",))


def publish(case: Case) -> LogEntry | None:
    """A hidden comment is logged as restored, whichever of the two was asked for."""
    post = case.post
    if post.state == State.DELETED:
        raise BadInput("deleted", "Its author has deleted this comment.")
    act = "restore" if post.state in {State.REMOVED, State.SPAM} else "approve"
    was_newcomer = bool(select_author(post).filter(is_newcomer=True).update(is_newcomer=False))
    entries = decide(case.moderator, act, [post], case.terms.reason, is_newcomer=was_newcomer)
    return next(iter(entries), None)


def hide(act: str, case: Case) -> LogEntry | None:
    return next(iter(decide(case.moderator, act, case.posts, case.terms.reason)), None)


def revert_one(case: Case, entry: LogEntry) -> bool:
    return bool(revert({entry: case.post}))


def decide(
    moderator: Commenter,
    act: str,
    chosen: Sequence[Post],
    reason: str,
    cause: LogEntry | None = None,
    **also_before: Any,
) -> Sequence[LogEntry]:
    """Log the act for each locked post whose state it changes or whose reports it settles."""
    state = OUTCOMES[act]
    # Only a pin that the act takes away is for its undo to put back.
    pinned = set() if state == State.VISIBLE else posts.find_pinned(chosen)
    before = {
        post: {"state": post.state, "reason": post.reason, "pinned": post.id in pinned}
        for post in chosen
    }
    was_shown = act == "restore" or (act == "approve" and chosen[0].reason == Reason.REPORTS)
    changed = set(posts.set_states(chosen, state, again=was_shown))
    reports = get_open_reports([moderator.site_id]).filter(post_key__in=[p.key for p in chosen])
    reported = set(reports.values_list("post_key", flat=True))
    entries = log.save(
        [
            log.build(
                moderator,
                act,
                reason,
                cause=cause,
                before=before[post] | also_before,
                revision=post.revision if post in changed else None,
                **log.about(post),
            )
            for post in chosen
            if post in changed or post.key in reported
        ]
    )
    if reported:
        ours = select_entries(moderator.site_id).filter(id__in=[entry.pk for entry in entries])
        reports.update(settled_by=Subquery(ours.filter(post_key=OuterRef("post_key")).values("id")))
    return entries


def revert(verdicts: Mapping[LogEntry, Post]) -> int:
    """Return each locked post to its own former state, if it still is as its verdict left it."""
    standing = {
        entry: post
        for entry, post in verdicts.items()
        # A verdict on a deleted comment only settled its reports.
        if post.state == OUTCOMES[entry.act] or post.state == entry.before["state"] == State.DELETED
    }
    by_former = defaultdict(list)
    for entry, post in standing.items():
        by_former[entry.before["state"], entry.before["reason"]].append(post)
    for (state, reason), alike in by_former.items():
        posts.set_states(alike, state, reason, again=True)
    for entry, post in standing.items():
        if entry.before.get("pinned") and not kind_of(post).find_rival_pin(post):
            posts.set_pinned(post, True)
        if entry.before.get("is_newcomer") and not _has_published(post):
            select_author(post).update(is_newcomer=True)
    sites, keys = {e.site_id for e in standing}, [post.key for post in standing.values()]
    reports = Report.objects.filter(site_id__in=sites, post_key__in=keys)
    reports.filter(settled_by__in=standing).update(settled_by=None)
    return len(standing)


def _has_published(post: Post) -> bool:
    theirs = {"author_id": post.author_id, "state": State.VISIBLE}
    return any(kind.select([post.site_id]).filter(**theirs).exists() for kind in KINDS.values())
