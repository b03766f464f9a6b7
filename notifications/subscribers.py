"""Turning events into notices, in Celery, so that posting never waits for mail."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from comments.access import find_comments
from comments.kind import NESTED
from comments.models import Comment
from events.registry import in_worker
from events.schemas import Event, EventType
from live.kind import LIVE
from notifications.models import NOTICE_LIFETIME, Notice, Subscription, Watch
from posting.models import State

DIGEST_HOUR_UTC = 7
BATCH_NOTICES = 1000


def _is_news(event: Event, kind: str, *types: EventType) -> bool:
    is_ours = event.kind == kind and event.type in types
    return bool(settings.MAIL_ENABLED) and is_ours and event.data.get("change") != "again"


@in_worker(
    "thread-mail",
    lambda e: _is_news(e, NESTED.name, EventType.COMMENT_PUBLISHED, EventType.COMMENT_HELD),
)
def notice_comments(events: Sequence[Event]) -> None:
    site_id, now = events[0].site_id, timezone.now()
    found = find_comments([site_id], [each for event in events for each in event.ids])
    watches = list(Watch.objects.filter(site_id=site_id))
    notices, published = [], []
    for event in events:
        for comment in filter(None, map(found.get, event.ids)):
            if event.type == EventType.COMMENT_HELD:  # Each time it is.
                topic = f"{comment.id} {event.id}"
                notices += [_notice_for(each, Notice.Kind.HELD, topic, now) for each in watches]
            elif comment.created > now - NOTICE_LIFETIME:
                published.append(comment)
    for watch in watches:
        if watch.choice != Watch.Choice.HELD:
            notices += [_notice_for(watch, Notice.Kind.NEW, each.id, now) for each in published]
    _save([*notices, *_notice_replies(site_id, published, now)])


@in_worker("show-mail", lambda event: _is_news(event, LIVE.name, EventType.COMMENT_HELD))
def notice_shows(events: Sequence[Event]) -> None:
    """A show makes one notice an hour for all its new comments, and one for each later hold."""
    now = timezone.now()
    topics = {
        f"{e.place_id} {e.id if 'change' in e.data else f'{now:%Y-%m-%dT%H}'}" for e in events
    }
    watches = Watch.objects.filter(site_id=events[0].site_id)
    _save([_notice_for(each, Notice.Kind.LIVE, topic, now) for each in watches for topic in topics])


def next_digest(now: datetime) -> datetime:
    today = now.replace(hour=DIGEST_HOUR_UTC, minute=0, second=0, microsecond=0)
    return today if today > now else today + timedelta(days=1)


def _notice_replies(site_id: str, comments: Sequence[Comment], now: datetime) -> Iterator[Notice]:
    parents = find_comments([site_id], {comment.parent_id or "" for comment in comments})
    authors = {id_: each.author_id for id_, each in parents.items() if each.state == State.VISIBLE}
    wishes = Subscription.objects.filter(site_id=site_id, confirmed=True)
    subscribed = {wish.reader_id for wish in wishes.filter(reader_id__in=authors.values())}
    for comment in comments:
        reader_id = authors.get(comment.parent_id or "") or ""
        if reader_id in subscribed and reader_id != comment.author_id:
            kind = Notice.Kind.REPLY
            yield Notice(site_id=site_id, kind=kind, recipient=reader_id, topic=comment.id, due=now)


def _notice_for(watch: Watch, kind: str, topic: str, now: datetime) -> Notice:
    due = next_digest(now) if watch.choice == Watch.Choice.DIGEST else now
    recipient = str(watch.account_id)
    return Notice(site_id=watch.site_id, kind=kind, recipient=recipient, topic=topic, due=due)


def _save(notices: list[Notice]) -> None:
    Notice.objects.bulk_create(notices, batch_size=BATCH_NOTICES, ignore_conflicts=True)
