"""Publishing and hiding comments, and taking that back, for one comment or for thousands.

Each batch commits by itself, so that no page stays locked for long. Callers check who is asking.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import OuterRef, Subquery

from core.iteration import batched
from core.refusals import BadInput
from moderation import log, posts
from moderation.access import select_author
from moderation.learning import request_retraining
from moderation.models import Act, LogEntry, Report
from moderation.posts import AnyPost, key_of
from moderation.reports import get_open_reports
from sites.models import Commenter, State

BATCH_POSTS = 100
OUTCOMES: dict[str, State] = {
    Act.APPROVE: State.VISIBLE,
    Act.RESTORE: State.VISIBLE,
    Act.REMOVE: State.REMOVED,
    Act.SPAM: State.SPAM,
}


def decide(
    moderator: Commenter,
    act: Act,
    chosen: Sequence[AnyPost],
    reason: str,
    cause: LogEntry | None = None,
) -> list[LogEntry]:
    """Log the act for each post whose state it changes or whose reports it settles."""
    entries = []
    for batch in batched(chosen, BATCH_POSTS):
        entries += _decide(moderator, act, batch, reason, cause)
    return entries


def revert(entries: Iterable[LogEntry]) -> int:
    """Take back those of a site's verdicts that still stand. Returns how many that was."""
    by_former = defaultdict(list)
    for entry in entries:
        by_former[entry.before["state"], entry.before["reason"]].append(entry)
    return sum(
        _revert(batch, state, reason)
        for (state, reason), alike in by_former.items()
        for batch in batched(alike, BATCH_POSTS)
    )


@transaction.atomic
def _decide(
    moderator: Commenter, act: Act, chosen: Sequence[AnyPost], reason: str, cause: LogEntry | None
) -> list[LogEntry]:
    posts.lock(chosen)
    state = OUTCOMES[act]
    before: dict[str, dict[str, str | bool]] = {
        post.id: {"state": post.state, "reason": post.reason} for post in chosen
    }
    if state == State.VISIBLE:
        for post in chosen:
            before[post.id]["is_newcomer"] = _welcome_author(post)
    else:
        pinned = posts.find_pinned(chosen)
        for post in chosen:
            before[post.id]["pinned"] = post.id in pinned

    changed = posts.set_states(chosen, state)
    keys = [key_of(post) for post in chosen]
    reports = get_open_reports([moderator.site_id]).filter(post_key__in=keys)
    reported = set(reports.values_list("post_key", flat=True))
    entries = LogEntry.objects.bulk_create(
        log.draft(moderator, act, reason, cause=cause, before=before[post.id], **log.about(post))
        for post in chosen
        if post.id in changed or key_of(post) in reported
    )
    if reported:
        ours = LogEntry.objects.filter(site_id=moderator.site_id, id__in=[e.id for e in entries])
        reports.update(settled_by=Subquery(ours.filter(post_key=OuterRef("post_key")).values("id")))
    _note_lessons(entries)
    return entries


def _welcome_author(post: AnyPost) -> bool:
    """Returns whether they were a newcomer. Their row is locked before the page, as in a ban."""
    if post.state == State.DELETED:
        raise BadInput("deleted", "Its author has deleted this comment.")
    return bool(select_author(post).filter(is_newcomer=True).update(is_newcomer=False))


@transaction.atomic
def _revert(entries: Sequence[LogEntry], state: str, reason: str) -> int:
    site_id = entries[0].site_id
    found = posts.find_posts([site_id], [entry.post_key for entry in entries])
    posts.lock(found.values())
    standing = {
        entry: post
        for entry in entries
        if (post := found.get(entry.post_key)) and post.state == OUTCOMES[entry.act]
    }
    for entry in standing:
        if entry.before.get("is_newcomer"):
            select_author(entry).update(is_newcomer=True)
    posts.set_states(standing.values(), state, reason)
    for entry, post in standing.items():
        if entry.before.get("pinned"):
            posts.pin_again(post)
    reports = Report.objects.filter(site_id=site_id, post_key__in=found)
    reports.filter(settled_by__in=standing).update(settled_by=None)
    _note_lessons(standing)
    return len(standing)


def _note_lessons(entries: Iterable[LogEntry]) -> None:
    """Any approval gives the filter a good example; a plain removal says nothing about spam."""
    telling = (e for e in entries if e.act != Act.REMOVE or e.before["state"] == State.SPAM)
    for site_id in {entry.site_id for entry in telling}:
        request_retraining(site_id)
