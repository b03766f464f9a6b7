"""Reads for feeds and for the console."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

import msgspec
from django.db.models import Count, F, Max, Sum
from django.utils import timezone

from core.outages import REDIS_OUTAGES
from core.refusals import Refusal
from live.access import find_videos, no_such_video
from live.feed.picking import pick
from live.hearts import counters
from live.models import MOMENT_SECONDS, Follow, LiveComment, Video
from live.schemas import FeedComment, sso_alias, to_feed_comment
from posting.models import State
from sites.models import Commenter, Site
from sites.tokens import bad_token, get_commenters

BACKLOG_ROWS = 400
CHART_POINTS = 120


class Details(msgspec.Struct):
    """What viewers know of a video. The rules are those in force, a raid's included."""

    id: str
    site: str
    title: str
    state: Video.State
    media_url: str
    media_offset: int
    starts_at: datetime | None
    started_at: datetime | None
    ended_at: datetime | None
    slow_seconds: int
    members_only: bool
    max_length: int
    hearts: int


class StoredFeedState(NamedTuple):
    video: Video
    pinned: FeedComment | None
    visible: list[FeedComment]
    hidden: list[str]


class Point(NamedTuple):
    """Comments and hearts are those of the step that begins at `time`."""

    time: datetime
    viewers: int
    comments: int
    hearts: int


class Chart(NamedTuple):
    step_seconds: int
    points: list[Point]


def describe(video: Video) -> Details:
    return Details(
        id=video.id,
        site=video.site_id,
        title=video.title,
        state=Video.State(video.state),
        media_url=video.media_url,
        media_offset=video.media_offset,
        starts_at=video.starts_at,
        started_at=video.started_at,
        ended_at=video.ended_at,
        slow_seconds=video.wait_seconds,
        members_only=video.refuses_guests,
        max_length=video.site.max_live_length,
        hearts=video.hearts,
    )


def load_videos(ids: Sequence[str]) -> list[Video | Refusal]:
    """Each with its site, so that it can be used on the event loop."""
    videos = find_videos(ids)
    sites = Site.objects.in_bulk({video.site_id for video in videos.values()})
    found = {each.id: each for each in videos.values() if each.site_id in sites}
    for video in found.values():
        video.site = sites[video.site_id]
    return [found.get(each) or no_such_video() for each in ids]


def load_feed_state(
    video_id: str, on_screen: Collection[str], changed: Collection[str]
) -> StoredFeedState:
    """The video, its pin, the changed comments that are visible, and what must leave the screen."""
    [video] = load_videos([video_id])
    if isinstance(video, Refusal):
        raise video
    comments = LiveComment.objects.filter(video=video)
    shown = comments.filter(state=State.VISIBLE)
    pin = video.pinned_id and shown.filter(id=video.pinned_id).first()
    visible = shown.in_bulk(changed)
    authors = Commenter.objects.filter(site_id=video.site_id)
    by_id = authors.in_bulk({comment.author_id for comment in visible.values()})
    hidden = set(changed) - set(visible)
    if on_screen:
        since = comments.filter(id__gte=min(on_screen)).exclude(state=State.VISIBLE)
        hidden |= set(since.values_list("id", flat=True)).intersection(on_screen) - set(changed)
    return StoredFeedState(
        video,
        to_feed_comment(pin) if pin else None,
        [to_feed_comment(comment, by_id.get(comment.author_id)) for comment in visible.values()],
        sorted(hidden),
    )


def load_backlog(video_id: str) -> tuple[list[FeedComment], list[str]]:
    """What a feed would have shown of the latest comments, and the ids removed among them."""
    latest = LiveComment.objects.filter(video_id=video_id).order_by("-id")[:BACKLOG_ROWS]
    rows = list(latest)[::-1]
    visible = [row for row in rows if row.state == State.VISIBLE]
    seconds = groupby(visible, key=lambda row: int(row.created.timestamp()))
    comments = [
        comment
        for _, second in seconds
        for comment in pick([to_feed_comment(row) for row in second])
    ]
    return comments, [row.id for row in rows if row.state in {State.REMOVED, State.DELETED}]


def load_versions(ids: Iterable[str]) -> dict[str, tuple[int, int]]:
    """Each video's version and hearts."""
    rows = Video.objects.filter(id__in=ids).values_list("id", "version", "hearts")
    return {video_id: (version, hearts) for video_id, version, hearts in rows}


def load_friends(tokens: Sequence[str]) -> list[tuple[str, list[str]] | Refusal]:
    """For each token, its site and the ids and SSO aliases whose comments come first."""
    people = get_commenters(tokens)
    follows = load_follows(people.values())
    return [
        (person.site_id, [*follows[person.id], *map(sso_alias, person.friends)])
        if (person := people.get(token))
        else bad_token()
        for token in tokens
    ]


def load_follows(people: Collection[Commenter]) -> defaultdict[str, list[str]]:
    rows = Follow.objects.filter(
        site_id__in={person.site_id for person in people}, follower__in=people
    )
    follows = defaultdict(list)
    for follower_id, followed_id in rows.values_list("follower_id", "followed_id"):
        follows[follower_id].append(followed_id)
    return follows


def count_viewers(video: Video) -> int:
    """Across all processes; 0 while Redis is away."""
    try:
        return counters.count_viewers(video.id)
    except REDIS_OUTAGES:
        return 0


def count_comments(since: datetime, until: datetime) -> dict[str, int]:
    """For each video that had any, in whatever state."""
    rows = LiveComment.objects.filter(created__gte=since, created__lt=until)
    return dict(rows.values_list("video_id").annotate(count=Count("*")))


def load_chart(video: Video) -> Chart:
    """The whole show so far, in steps that grow with it."""
    if video.started_at is None:
        return Chart(MOMENT_SECONDS, [])
    length = ((video.ended_at or timezone.now()) - video.started_at).total_seconds()
    step = MOMENT_SECONDS * max(1, math.ceil(length / MOMENT_SECONDS / CHART_POINTS))
    # A moment tells of the seconds before it.
    steps = video.moments.values(place=(F("second") - 1) / step)
    sums = {row["place"]: row for row in steps.annotate(last=Max("second"), sum=Sum("comments"))}
    last_moments = video.moments.filter(second__in=[row["last"] for row in sums.values()])
    lasts = {(moment.second - 1) // step: moment for moment in last_moments}

    points = []
    viewers = hearts = 0
    for place in range(max(int(length // step), max(lasts, default=-1) + 1)):
        time = video.started_at + timedelta(seconds=place * step)
        if last := lasts.get(place):
            points.append(Point(time, last.viewers, sums[place]["sum"], last.hearts - hearts))
            viewers, hearts = last.viewers, last.hearts
        else:
            points.append(Point(time, viewers, 0, 0))
    return Chart(step, points)
