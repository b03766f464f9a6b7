"""Everything that a moderator does. Each act returns its log entry, or None if nothing changed."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from core.refusals import BadInput
from core.splits import update
from core.text import clean_text
from live.actions import hide_author
from live.models import Video
from moderation import posts
from moderation.access import check_outranks
from moderation.learning import note_lesson
from moderation.models import MAX_REASON_CHARACTERS, Act, LogEntry, Report, StaleFilter, Tally
from moderation.posts import AnyPost, key_of
from sites import bans
from sites.access import check_moderates
from sites.models import FOR_GOOD, Commenter, State

OUTCOMES: dict[str, State] = {
    Act.APPROVE: State.VISIBLE,
    Act.RESTORE: State.VISIBLE,
    Act.REMOVE: State.REMOVED,
    Act.SPAM: State.SPAM,
}


def remove(*, moderator: Commenter, post: AnyPost, reason: str = "") -> LogEntry | None:
    """Hide a comment and keep its replies."""
    return _decide(moderator, Act.REMOVE, post, reason)


def mark_spam(*, moderator: Commenter, post: AnyPost, reason: str = "") -> LogEntry | None:
    """Hide a comment, and teach the site's filter."""
    return _decide(moderator, Act.SPAM, post, reason)


def approve(*, moderator: Commenter, post: AnyPost, reason: str = "") -> LogEntry | None:
    """Publish a comment, and settle its reports. A hidden one is logged as restored."""
    is_hidden = post.state in {State.REMOVED, State.SPAM}
    return _decide(moderator, Act.RESTORE if is_hidden else Act.APPROVE, post, reason)


@transaction.atomic
def pin(
    *, moderator: Commenter, post: AnyPost, pinned: bool = True, reason: str = ""
) -> LogEntry | None:
    check_moderates(moderator, post.site_id)
    if not posts.set_pinned(post, pinned):
        return None
    return _log(moderator, Act.PIN if pinned else Act.UNPIN, reason, **_about(post))


def ban(
    *,
    moderator: Commenter,
    author: Commenter,
    post: AnyPost | None = None,
    until: datetime | None = None,
    remove_all: bool = False,
    reason: str = "",
) -> LogEntry | None:
    """Ban until a time, or for good, and clear the author from live feeds.

    `post` is the comment that led to it. The removals of `remove_all` commit one by one, so that
    no page stays locked for long; sending the ban again finishes them.
    """
    check_outranks(moderator, author)
    with transaction.atomic():
        before = _lock_person(author)
        is_new = bans.ban(author, until)
        videos = Video.objects.filter(site_id=author.site_id, pinned__isnull=False)
        pins = set(videos.values_list("pinned_id", flat=True))
        cleared = hide_author(author, replays=remove_all or until is None)
        rest = _find_standing(author) if remove_all else []
        if not (is_new or cleared or rest):
            return None
        entry = _log(
            moderator,
            Act.BAN,
            reason,
            author=author,
            post_key=key_of(post) if post else "",
            until=until or FOR_GOOD,
            swept=len(cleared) + len(rest),
            before=before,
        )
        removals = []
        for comment in cleared:
            was = {"state": State.VISIBLE, "reason": "", "pinned": comment.id in pins}
            removals.append(
                _draft(moderator, Act.REMOVE, reason, cause=entry, before=was, **_about(comment))
            )
        LogEntry.objects.bulk_create(removals)
    for standing in rest:
        _decide(moderator, Act.REMOVE, standing, reason, cause=entry)
    return entry


@transaction.atomic
def unban(*, moderator: Commenter, author: Commenter, reason: str = "") -> LogEntry | None:
    check_outranks(moderator, author)
    before = _lock_person(author)
    if not bans.unban(author):
        return None
    return _log(moderator, Act.UNBAN, reason, author=author, before=before)


@transaction.atomic
def trust(
    *, moderator: Commenter, author: Commenter, trusted: bool = True, reason: str = ""
) -> LogEntry | None:
    """No rule, filter or number of reports holds a trusted person's comments."""
    check_moderates(moderator, author.site_id)
    _lock_person(author)
    if author.trusted == trusted:
        return None
    update(author, trusted=trusted)
    return _log(moderator, Act.TRUST if trusted else Act.DISTRUST, reason, author=author)


def undo(*, moderator: Commenter, entry: LogEntry) -> LogEntry | None:
    """Take an act back, unless a later one has overruled it."""
    check_moderates(moderator, entry.site_id)
    with transaction.atomic():
        if not _revert(moderator, entry):
            return None
        about = {"author_id": entry.author_id, "post_key": entry.post_key}
        undone = _log(moderator, Act.UNDO, "", cause=entry, **about)
    for removal in _caused_by(entry).filter(act=Act.REMOVE):
        _revert_verdict(removal)
    return undone


def purge_site(site_id: str) -> None:
    LogEntry.objects.purge(site_id)
    for model in (Report, Tally, StaleFilter):
        model.objects.filter(site_id=site_id).delete()


@transaction.atomic
def _decide(
    moderator: Commenter, act: Act, post: AnyPost, reason: str, cause: LogEntry | None = None
) -> LogEntry | None:
    check_moderates(moderator, post.site_id)
    posts.lock(post)
    state = OUTCOMES[act]
    if post.state == State.DELETED and state == State.VISIBLE:
        raise BadInput("deleted", "Its author has deleted this comment.")
    before: dict[str, Any] = {"state": post.state, "reason": post.reason}
    reports = Report.objects.filter(site_id=post.site_id, post_key=key_of(post), settled_by=None)
    if state == State.VISIBLE:  # The author's row first, as in a ban, or the two could deadlock.
        newcomer = _author_of(post).filter(is_newcomer=True)
        before["is_newcomer"] = bool(newcomer.update(is_newcomer=False))
    else:
        before["pinned"] = posts.is_pinned(post)
    if not (posts.set_state(post, state) or reports.exists()):
        return None
    entry = _log(moderator, act, reason, cause=cause, before=before, **_about(post))
    reports.update(settled_by=entry)
    _note_lesson(entry)
    return entry


def _revert(moderator: Commenter, entry: LogEntry) -> bool:
    if entry.is_imported or _caused_by(entry).filter(act=Act.UNDO).exists():
        return False
    if entry.act in OUTCOMES:
        return _revert_verdict(entry)
    author = _author_of(entry).select_for_update().first()
    if author and entry.act in {Act.TRUST, Act.DISTRUST}:
        was_trusted = entry.act == Act.DISTRUST
        return bool(_author_of(entry).exclude(trusted=was_trusted).update(trusted=was_trusted))
    if author and entry.act in {Act.BAN, Act.UNBAN} and author.banned_until == entry.until:
        check_outranks(moderator, author)
        if earlier := entry.before["banned_until"]:
            bans.ban(author, datetime.fromisoformat(earlier))
        else:
            bans.unban(author)
        return True
    return False


@transaction.atomic
def _revert_verdict(entry: LogEntry) -> bool:
    post = posts.find_posts([entry.site_id], [entry.post_key]).get(entry.post_key)
    if post is None:
        return False
    posts.lock(post)
    if post.state != OUTCOMES[entry.act]:
        return False
    if entry.before.get("is_newcomer"):
        _author_of(entry).update(is_newcomer=True)
    posts.set_state(post, entry.before["state"], entry.before["reason"])
    if entry.before.get("pinned"):
        posts.pin_again(post)
    reports = Report.objects.filter(site_id=entry.site_id, post_key=entry.post_key)
    reports.filter(settled_by=entry).update(settled_by=None)
    _note_lesson(entry)
    return True


def _note_lesson(entry: LogEntry) -> None:
    """Any approval gives the filter a good example; a plain removal says nothing about spam."""
    if entry.act != Act.REMOVE or entry.before["state"] == State.SPAM:
        note_lesson(entry.site_id)


def _find_standing(author: Commenter) -> list[AnyPost]:
    """Newest first, since those are the ones in front of readers."""
    standing = {"author": author, "state__in": [State.VISIBLE, State.HELD]}
    rows = [posts.get_rows(model, [author.site_id]).filter(**standing) for model in posts.MODELS]
    return [post for some in rows for post in some.order_by("-created")]


def _lock_person(person: Commenter) -> dict[str, str | None]:
    """Read the person afresh, and return their ban as an undo would put it back."""
    rows = Commenter.objects.filter(site_id=person.site_id).select_for_update()
    person.refresh_from_db(from_queryset=rows)
    until = person.banned_until
    return {"banned_until": until.isoformat() if until and person.is_banned else None}


def _author_of(row: AnyPost | LogEntry) -> QuerySet[Commenter]:
    return Commenter.objects.filter(site_id=row.site_id, id=row.author_id or "")


def _caused_by(entry: LogEntry) -> QuerySet[LogEntry]:
    return LogEntry.objects.filter(site_id=entry.site_id, cause=entry)


def _about(post: AnyPost) -> dict[str, Any]:
    return {"author_id": post.author_id, "post_key": key_of(post)}


def _draft(moderator: Commenter, act: Act, reason: str, **details: Any) -> LogEntry:
    return LogEntry(
        site_id=moderator.site_id,
        moderator=moderator,
        moderator_name=moderator.name,
        act=act,
        reason=clean_text(reason).strip()[:MAX_REASON_CHARACTERS],
        **details,
    )


def _log(moderator: Commenter, act: Act, reason: str, **details: Any) -> LogEntry:
    entry = _draft(moderator, act, reason, **details)
    entry.save()
    return entry
