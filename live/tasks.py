"""The beat of a show. A late tick expires, since the next one does the same work."""

from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from live import actions, counters
from live.access import find_videos
from live.messages import News, announce
from live.models import MOMENT_SECONDS, Moment, Video


def _every(seconds: int, task: str) -> dict[str, object]:
    options = {"queue": "ticks", "expires": 2 * seconds}
    return {"task": f"live.tasks.{task}", "schedule": seconds, "options": options}


SCHEDULE = {
    "store-hearts": _every(1, "store_hearts"),
    "record-moments": _every(MOMENT_SECONDS, "record_moments"),
    "start-due-videos": _every(5, "start_due_videos"),
}


@shared_task
def store_hearts() -> None:
    """One write and one message for each video that has had taps."""
    tapped = counters.list_tapped()
    if not tapped or not counters.take_turn("hearts", 1):
        return
    stored = dict(Video.objects.filter(id__in=tapped).values_list("id", "hearts"))
    totals = counters.read_hearts(dict.fromkeys(tapped, 0) | stored)
    for video_id, total in totals.items():
        Video.objects.filter(id=video_id, hearts__lt=total).update(hearts=total)
        announce(video_id, News(hearts=total))
    counters.settle_hearts(totals)


@shared_task
def record_moments() -> None:
    """Keep the figures that the console's chart and the replay's hearts are drawn from."""
    if not counters.take_turn("moments", MOMENT_SECONDS):
        return
    activity = counters.take_activity()
    now = timezone.now()
    just_over = now - timedelta(seconds=2 * MOMENT_SECONDS)
    moments = [
        Moment(
            video=video,
            second=max(1, round((now - video.started_at).total_seconds())),
            hearts=video.hearts,
            **activity[video.id]._asdict(),
        )
        for video in find_videos(activity).values()
        if video.started_at and (video.ended_at or now) > just_over
    ]
    Moment.objects.bulk_create(moments, ignore_conflicts=True)


@shared_task
def start_due_videos() -> None:
    actions.start_due_videos()
