"""Every write to videos, follows and existing live comments. Callers check who is asking."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from core.db.sharding import update
from core.db.sql import execute
from core.refusals import BadInput, Missing
from live.feed.messages import FeedEvent, announce, to_feed_comment
from live.models import Follow, LiveComment, Moment, Video
from sites.models import Commenter, Site, State

MAX_FOLLOWS = 1000
# More than any screen holds.
MAX_REMOVED_PER_MESSAGE = 500

_SET_STATE = """
    UPDATE live_livecomment SET state = %(state)s, reason = %(reason)s
    WHERE video_id = %(video)s AND id = ANY(%(ids)s) AND state NOT IN (%(state)s, 'deleted')
    RETURNING id
"""


def create_video(
    *, site: Site, title: str, starts_at: datetime | None = None, **settings: Any
) -> Video:
    """Live at once, unless it starts in the future."""
    now = timezone.now()
    is_scheduled = starts_at is not None and starts_at > now
    return Video.objects.create(
        site=site,
        title=title,
        starts_at=starts_at,
        state=Video.State.SCHEDULED if is_scheduled else Video.State.LIVE,
        started_at=None if is_scheduled else now,
        **settings,
    )


@transaction.atomic
def update_video(video: Video, **fields: Any) -> None:
    """Write these fields alone: a full save would put back an old count of hearts."""
    update(video, **fields)
    _tell_feeds(video.id, FeedEvent())


def start_video(video: Video) -> bool:
    """Go live, also after an end by mistake. Returns whether that changed anything."""
    return _move(
        video, Video.State.LIVE, started_at=video.started_at or timezone.now(), ended_at=None
    )


def end_video(video: Video) -> bool:
    return _move(video, Video.State.ENDED, ended_at=timezone.now())


@transaction.atomic
def start_due_videos() -> None:
    due = Video.objects.filter(state=Video.State.SCHEDULED, starts_at__lte=timezone.now())
    for video_id in due.order_by("id").values_list("id", flat=True):
        if video := due.select_for_update().filter(id=video_id).first():
            start_video(video)


@transaction.atomic
def delete_video(video: Video) -> None:
    for model in (LiveComment, Moment):
        model.objects.filter(video=video).delete()
    Video.objects.filter(id=video.id).delete()
    announce(video.id, FeedEvent(changed=True))


@transaction.atomic
def pin(comment: LiveComment, pinned: bool = True) -> bool:
    """Put a comment above the feed, in place of any other, or take it down."""
    if pinned and comment.state != State.VISIBLE:
        raise BadInput("not_visible", "Only a visible comment can be pinned.")
    video = Video.objects.filter(id=comment.video_id)
    if pinned:
        changed = video.exclude(pinned=comment).update(pinned=comment)
    else:
        changed = video.filter(pinned=comment).update(pinned=None)
    if changed:
        _tell_feeds(comment.video_id, FeedEvent())
    return bool(changed)


def set_state(comment: LiveComment, state: str, reason: str = "") -> bool:
    """Returns whether that changed anything."""
    return bool(set_states([comment], state, reason))


@transaction.atomic
def set_states(comments: Iterable[LiveComment], state: str, reason: str = "") -> set[str]:
    """Show or hide comments. Returns the ids of those that changed; an erased one never does."""
    changed = []
    for video_id, some in groupby(sorted(comments, key=_place), attrgetter("video_id")):
        by_id = {comment.id: comment for comment in some}
        params = {"state": state, "reason": reason, "video": video_id, "ids": list(by_id)}
        changed += [by_id[comment_id] for (comment_id,) in sorted(execute(_SET_STATE, params))]
    for comment in changed:
        comment.state, comment.reason = state, reason
    if state == State.VISIBLE:
        _tell_restored(changed)
    else:
        _tell_removed(map(_place, changed))
    return {comment.id for comment in changed}


@transaction.atomic
def hide_author(commenter: Commenter, *, replays: bool = True) -> list[LiveComment]:
    """Remove a banned person's visible comments and return them. A time-out spares `replays`."""
    rows = _written_by(commenter).filter(state=State.VISIBLE)
    if not replays:
        shows = Video.objects.filter(site_id=commenter.site_id, state=Video.State.LIVE)
        rows = rows.filter(video_id__in=list(shows.values_list("id", flat=True)))
    # A post that was checked before the ban may be saved after this. Either the second sweep
    # sees it, or the poster's own look after saving sees the ban.
    transaction.on_commit(lambda: _remove(rows))
    return _remove(rows)


@transaction.atomic
def _remove(rows: QuerySet[LiveComment]) -> list[LiveComment]:
    comments = list(rows.order_by("id"))
    rows.filter(id__in=[comment.id for comment in comments]).update(state=State.REMOVED)
    for comment in comments:
        comment.state = State.REMOVED
    _tell_removed(map(_place, comments))
    return comments


@transaction.atomic
def erase_author(commenter: Commenter) -> None:
    """Leave nothing of the person in comments, follows, backlogs or replays."""
    rows = _written_by(commenter)
    erased = list(rows.order_by("id").values_list("video_id", "id"))
    blanks = dict.fromkeys(["author_name", "author_badge", "text", "reason"], "")
    rows.update(state=State.DELETED, author=None, request_key=None, **blanks)
    _tell_removed(erased)
    either_way = Q(follower=commenter) | Q(followed=commenter)
    Follow.objects.filter(either_way, site_id=commenter.site_id).delete()


def purge_site(site_id: str) -> None:
    for video in Video.objects.filter(site_id=site_id):
        delete_video(video)
    Follow.objects.filter(site_id=site_id).delete()


def follow(*, follower: Commenter, user_id: str) -> None:
    if not Commenter.objects.filter(site_id=follower.site_id, id=user_id).exists():
        raise Missing("unknown_user", "There is no such person on this site.")
    if user_id == follower.id:
        raise BadInput("own_follow", "You cannot follow yourself.")
    if _follows_of(follower).exclude(followed_id=user_id).count() >= MAX_FOLLOWS:
        raise BadInput("too_many_follows", f"You can follow at most {MAX_FOLLOWS:,} people.")
    Follow.objects.get_or_create(site_id=follower.site_id, follower=follower, followed_id=user_id)


def unfollow(*, follower: Commenter, user_id: str) -> None:
    _follows_of(follower).filter(followed_id=user_id).delete()


def _follows_of(follower: Commenter) -> QuerySet[Follow]:
    return Follow.objects.filter(site_id=follower.site_id, follower=follower)


def _written_by(commenter: Commenter) -> QuerySet[LiveComment]:
    return LiveComment.objects.filter(site_id=commenter.site_id, author=commenter)


@transaction.atomic
def _move(video: Video, state: str, **times: datetime | None) -> bool:
    if Video.objects.select_for_update().filter(id=video.id).exclude(state=state).first() is None:
        return False
    update_video(video, state=state, **times)
    return True


def _place(comment: LiveComment) -> tuple[str, str]:
    return comment.video_id, comment.id


def _tell_restored(comments: list[LiveComment]) -> None:
    """Takes them in the order of `_place`."""
    authors = Commenter.objects.filter(site_id__in={comment.site_id for comment in comments})
    by_id = authors.in_bulk({comment.author_id for comment in comments})
    for video_id, some in groupby(comments, attrgetter("video_id")):
        cards = [to_feed_comment(comment, by_id.get(comment.author_id)) for comment in some]
        _tell_feeds(video_id, FeedEvent(restored=cards))


def _tell_removed(comments: Iterable[tuple[str, str]]) -> None:
    """Takes pairs of video id and comment id, oldest first."""
    by_video = defaultdict(list)
    for video_id, comment_id in comments:
        by_video[video_id].append(comment_id)
    for video_id, ids in sorted(by_video.items()):
        Video.objects.filter(id=video_id, pinned_id__in=ids).update(pinned=None)
        _tell_feeds(video_id, FeedEvent(removed=ids[-MAX_REMOVED_PER_MESSAGE:]))


def _tell_feeds(video_id: str, news: FeedEvent) -> None:
    """A feed that misses the message notices the new version at its next check."""
    Video.objects.filter(id=video_id).update(version=F("version") + 1)
    news.changed = True
    announce(video_id, news)
