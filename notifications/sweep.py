"""Turning new comments into notices. Posting only sets a flag, so it never waits for mail."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta

from django.db.models.functions import TruncHour

from comments.models import Comment
from live.models import LiveComment
from notifications.models import NOTICE_LIFETIME, Notice, Subscription, Watch
from sites.models import State

BATCH_COMMENTS = 1000
DIGEST_HOUR_UTC = 7
# Longer than the time between sweeps, and short enough to read quickly during a raid.
LIVE_WINDOW = timedelta(minutes=1)


def sweep_comments(now: datetime) -> bool:
    """Deal with a batch of flagged comments, and return whether there may be more."""
    flagged = Comment.objects.filter(needs_mail=True).order_by("created")
    comments = list(
        flagged.only("site", "page", "parent", "author", "state", "created")[:BATCH_COMMENTS]
    )
    recent = [comment for comment in comments if comment.created > now - NOTICE_LIFETIME]
    _save([*_tell_readers(recent, now), *_tell_moderators(recent, now)])
    for comment in comments:
        # One that was approved a moment ago keeps its flag. A row at a time, since locking
        # several could deadlock with a moderator's bulk action.
        unchanged = Comment.objects.filter(page=comment.page_id, id=comment.id, state=comment.state)
        unchanged.update(needs_mail=False)
    return len(comments) == BATCH_COMMENTS


def sweep_live(now: datetime) -> None:
    """However many comments a show has held, it makes one notice an hour."""
    held = LiveComment.objects.filter(state=State.HELD, created__gt=now - LIVE_WINDOW)
    shows = list(held.values_list("site_id", "video_id", TruncHour("created")).distinct())
    watches = _find_watches({site_id for site_id, _, _ in shows})
    _save(
        [
            _notice_for(watch, Notice.Kind.LIVE, f"{video_id} {hour:%Y-%m-%dT%H}", now)
            for site_id, video_id, hour in shows
            for watch in watches[site_id]
        ]
    )


def _tell_readers(comments: list[Comment], now: datetime) -> Iterator[Notice]:
    visible = [comment for comment in comments if comment.state == State.VISIBLE]
    parents = Comment.objects.filter(
        page_id__in={comment.page_id for comment in visible},
        id__in={comment.parent_id for comment in visible},
        state=State.VISIBLE,
    )
    authors = dict(parents.values_list("id", "author_id"))
    wishes = Subscription.objects.filter(
        site_id__in={comment.site_id for comment in visible},
        reader_id__in=authors.values(),
        confirmed=True,
    )
    subscribed = set(wishes.values_list("reader_id", flat=True))
    for comment in visible:
        reader_id = authors.get(comment.parent_id or "", "")
        if reader_id in subscribed and reader_id != comment.author_id:
            yield Notice(
                site_id=comment.site_id,
                kind=Notice.Kind.REPLY,
                recipient=reader_id,
                topic=comment.id,
                due=now,
            )


def _tell_moderators(comments: list[Comment], now: datetime) -> Iterator[Notice]:
    watches = _find_watches({comment.site_id for comment in comments})
    for comment in comments:
        for watch in watches[comment.site_id]:
            if comment.state == State.HELD:
                yield _notice_for(watch, Notice.Kind.HELD, comment.id, now)
            if watch.choice != Watch.Choice.HELD:
                yield _notice_for(watch, Notice.Kind.NEW, comment.id, now)


def _find_watches(site_ids: Collection[str]) -> dict[str, list[Watch]]:
    watches = defaultdict(list)
    for watch in Watch.objects.filter(site_id__in=site_ids):
        watches[watch.site_id].append(watch)
    return watches


def _notice_for(watch: Watch, kind: str, topic: str, now: datetime) -> Notice:
    due = next_digest(now) if watch.choice == Watch.Choice.DIGEST else now
    recipient = str(watch.account_id)
    return Notice(site_id=watch.site_id, kind=kind, recipient=recipient, topic=topic, due=due)


def next_digest(now: datetime) -> datetime:
    today = now.replace(hour=DIGEST_HOUR_UTC, minute=0, second=0, microsecond=0)
    return today if today > now else today + timedelta(days=1)


def _save(notices: list[Notice]) -> None:
    Notice.objects.bulk_create(notices, batch_size=BATCH_COMMENTS, ignore_conflicts=True)
