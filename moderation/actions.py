"""Everything that a moderator does. Each act returns its log entry, or None if nothing changed."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.db.sharding import update
from live.actions import hide_author
from live.models import Video
from moderation import log, posts, verdicts
from moderation.access import check_outranks, select_author
from moderation.models import Act, LogEntry, Report, StaleFilter, Tally
from moderation.posts import AnyPost, key_of
from sites import bans
from sites.access import check_moderates
from sites.models import FOR_GOOD, Commenter, State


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
    return log.write(moderator, Act.PIN if pinned else Act.UNPIN, reason, **log.about(post))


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

    `post` is the comment that led to it. The removals of `remove_all` commit after the ban, a
    batch at a time; sending the ban again finishes them.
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
        entry = log.write(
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
                log.draft(
                    moderator, Act.REMOVE, reason, cause=entry, before=was, **log.about(comment)
                )
            )
        LogEntry.objects.bulk_create(removals)
    verdicts.decide(moderator, Act.REMOVE, rest, reason, cause=entry)
    return entry


def until_after(minutes: int | None) -> datetime | None:
    """The `until` of a ban that lasts so long. With no minutes, it is for good."""
    return timezone.now() + timedelta(minutes=minutes) if minutes else None


@transaction.atomic
def unban(*, moderator: Commenter, author: Commenter, reason: str = "") -> LogEntry | None:
    check_outranks(moderator, author)
    before = _lock_person(author)
    if not bans.unban(author):
        return None
    return log.write(moderator, Act.UNBAN, reason, author=author, before=before)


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
    return log.write(moderator, Act.TRUST if trusted else Act.DISTRUST, reason, author=author)


def undo(*, moderator: Commenter, entry: LogEntry) -> LogEntry | None:
    """Take an act back, unless a later one has overruled it."""
    check_moderates(moderator, entry.site_id)
    with transaction.atomic():
        if not _revert(moderator, entry):
            return None
        about = {"author_id": entry.author_id, "post_key": entry.post_key}
        undone = log.write(moderator, Act.UNDO, "", cause=entry, **about)
    verdicts.revert(_caused_by(entry).filter(act=Act.REMOVE).order_by("id"))
    return undone


def purge_site(site_id: str) -> None:
    LogEntry.objects.purge(site_id)
    for model in (Report, Tally, StaleFilter):
        model.objects.filter(site_id=site_id).delete()


def _decide(moderator: Commenter, act: Act, post: AnyPost, reason: str) -> LogEntry | None:
    check_moderates(moderator, post.site_id)
    return next(iter(verdicts.decide(moderator, act, [post], reason)), None)


def _revert(moderator: Commenter, entry: LogEntry) -> bool:
    if entry.is_imported or _caused_by(entry).filter(act=Act.UNDO).exists():
        return False
    if entry.act in verdicts.OUTCOMES:
        return bool(verdicts.revert([entry]))
    author = select_author(entry).select_for_update().first()
    if author and entry.act in {Act.TRUST, Act.DISTRUST}:
        was_trusted = entry.act == Act.DISTRUST
        return bool(select_author(entry).exclude(trusted=was_trusted).update(trusted=was_trusted))
    if author and entry.act in {Act.BAN, Act.UNBAN} and author.banned_until == entry.until:
        check_outranks(moderator, author)
        if earlier := entry.before["banned_until"]:
            bans.ban(author, datetime.fromisoformat(earlier))
        else:
            bans.unban(author)
        return True
    return False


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


def _caused_by(entry: LogEntry) -> QuerySet[LogEntry]:
    return LogEntry.objects.filter(site_id=entry.site_id, cause=entry)
