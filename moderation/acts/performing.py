"""Doing an act and undoing one: lock, see that nobody came first, then change and log."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from core.db.transactions import site_transaction
from core.refusals import BadInput, Conflict, Missing
from moderation import log
from moderation.acts.base import Act, Case, Target, Terms
from moderation.acts.table import ACTS
from moderation.acts.wording import explain, tell
from moderation.history import find_overruling, find_undos
from moderation.models import UNDO, LogEntry
from posting import posts
from posting.models import Post
from sites.access import check_moderates
from sites.models import Commenter
from sites.rechecks import lock_people

# Comments, each with the revision that the moderator saw, or None to act whatever it now is.
Seen = Mapping[Post, int | None]


def perform(
    name: str,
    *,
    moderator: Commenter,
    seen: Seen | None = None,
    person: Commenter | None = None,
    terms: Terms | None = None,
) -> LogEntry | None:
    """Returns the act's entry in the log, or None if that was how things stood already.

    An act on a comment takes one in `seen`. An act on a person takes them, or some of their
    comments, or both.
    """
    act, chosen = ACTS[name], list(seen or ())
    for site_id in {post.site_id for post in chosen} | ({person.site_id} if person else set()):
        check_moderates(moderator, site_id)
    person_id = person.id if person else chosen[0].author_id
    with _lock_case(act, moderator, chosen, person_id, terms or Terms()) as case:
        _check_unchanged(case.posts, seen or {})
        return act.apply(case)


def undo(*, moderator: Commenter, entry: LogEntry) -> LogEntry:
    """Take anyone's act back, at any time, unless a later one that still stands overrules it."""
    check_moderates(moderator, entry.site_id)
    if not can_undo(entry):
        raise BadInput("cannot_undo", "That is not an act that can be undone.")
    act = ACTS[entry.act]
    keys = [entry.post_key] if act.target is Target.COMMENT else []
    chosen = list(posts.find_posts([entry.site_id], keys).values())
    with _lock_case(act, moderator, chosen, entry.author_id, Terms()) as case:
        if chosen:
            entry.post_key = case.post.key  # Its page may have been merged since it was read.
        _check_stands(act, entry)
        revisions = [post.revision for post in case.posts]
        if not act.revert(case, entry):
            raise Conflict("cannot_undo", "Things have changed since: there is nothing to undo.")
        has_changed = revisions != [post.revision for post in case.posts]
        return log.write(
            moderator,
            UNDO,
            "",
            cause=entry,
            author_id=entry.author_id,
            post_key=entry.post_key,
            revision=case.post.revision if has_changed else None,
        )


def can_undo(entry: LogEntry) -> bool:
    """Whether it is of a sort that can be undone. It may have been already, or be overruled."""
    return entry.act in ACTS and not entry.is_imported


@contextmanager
def _lock_case(
    act: Act, moderator: Commenter, chosen: Sequence[Post], person_id: str | None, terms: Terms
) -> Iterator[Case]:
    site_id = moderator.site_id
    if act.target is Target.COMMENT:
        with site_transaction(site_id, chosen[0].place_id if chosen else ""):
            if not posts.lock_posts(chosen):
                raise Missing("no_comment", "That comment no longer exists.")
            lock_people(site_id, shared=True)  # Nothing is published behind a ban's back.
            yield Case(moderator, chosen, [], terms)
    else:
        # No page is locked, so that a ban holds at once whatever else is going on.
        with site_transaction(site_id):
            lock_people(site_id)
            if not (people := list(Commenter.objects.filter(site_id=site_id, id=person_id or ""))):
                raise Missing("no_author", "That person has deleted their account.")
            yield Case(moderator, posts.refresh_posts(chosen), people, terms)


def _check_unchanged(chosen: Sequence[Post], seen: Seen) -> None:
    for post in chosen:
        if seen[post] not in {None, post.revision}:
            change = explain([post]).get(post.key)
            detail = change.sentence if change else "This comment is not as you saw it."
            values = {"act": change.act, "by": change.by} if change else {}
            raise Conflict("changed", detail, revision=post.revision, state=post.state, **values)


def _check_stands(act: Act, entry: LogEntry) -> None:
    if done := find_undos([entry]).get(entry):
        raise Conflict("undone", f"{done.who} has already undone that.", by=done.who)
    if later := find_overruling([entry], act.overruled_by).get(entry):
        detail = f"That cannot be undone: {tell(later)} afterwards."
        raise Conflict("overruled", detail, by=later.who, act=later.act)
