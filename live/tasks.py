"""The periodic work of a show."""

from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from core.db.sql import execute
from live import actions, queries
from live.access import find_videos
from live.consumers import video_group
from live.hearts import counters
from live.models import MOMENT_SECONDS, Moment, Video
from realtime.publish import publish

# A comment is dated before it is committed, so the newest are left to the next count.
COMMIT_TIME = timedelta(seconds=0.5)

# A locked video is left to the next tick, so that it delays no other's hearts.
_STORE_HEARTS = """
    UPDATE live_video SET hearts = greatest(hearts, %(total)s)
    WHERE id = %(id)s AND EXISTS (
        SELECT FROM live_video WHERE id = %(id)s FOR NO KEY UPDATE SKIP LOCKED
    )
    RETURNING id
"""


@shared_task
def store_hearts() -> None:
    """One write and one message for each video that has had taps."""
    tapped = counters.list_tapped()
    if not tapped or not counters.take_turn("hearts", 1):
        return
    stored = dict(Video.objects.filter(id__in=tapped).values_list("id", "hearts"))
    totals = counters.read_hearts(dict.fromkeys(tapped, 0) | stored)
    settled = {}
    for video_id, total in totals.items():
        is_behind = total > stored.get(video_id, total)
        if not is_behind or execute(_STORE_HEARTS, {"id": video_id, "total": total}):
            settled[video_id] = total
        publish(video_group(video_id), {"hearts": total})
    counters.settle_hearts(settled)


@shared_task
def record_moments() -> None:
    """Keep the figures that the console's chart and the replay's hearts are drawn from."""
    if not counters.take_turn("moments", MOMENT_SECONDS):
        return
    now = timezone.now()
    until = now - COMMIT_TIME
    since = counters.move_mark("moments", until) or until - timedelta(seconds=MOMENT_SECONDS)
    comments = queries.count_comments(since, until)
    viewers = counters.take_activity(also=comments)
    just_over = now - timedelta(seconds=2 * MOMENT_SECONDS)
    moments = [
        Moment(
            video=video,
            # The last hearts are stored after the end, but a replay has to reach them.
            second=max(1, round(((video.ended_at or now) - video.started_at).total_seconds())),
            viewers=viewers[video.id],
            comments=comments.get(video.id, 0),
            hearts=video.hearts,
        )
        for video in find_videos(viewers).values()
        if video.started_at and (video.ended_at or now) > just_over
    ]
    Moment.objects.bulk_create(
        moments, update_conflicts=True, unique_fields=["video", "second"], update_fields=["hearts"]
    )


@shared_task
def start_due_videos() -> None:
    actions.start_due_videos()
