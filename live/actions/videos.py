"""Making, running and deleting videos. Callers check who is asking."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from core.db.sharding import update
from core.db.transactions import site_transaction
from events.log import append
from events.schemas import Event, EventType
from jobs.runner import Progress, start_job
from live.models import Follow, LiveComment, Moment, Video
from sites.models import Site

BATCH_COMMENTS = 5000


@transaction.atomic
def create_video(
    *, site: Site, title: str, starts_at: datetime | None = None, **settings: Any
) -> Video:
    """Live at once, unless it starts in the future."""
    now = timezone.now()
    is_scheduled = starts_at is not None and starts_at > now
    video = Video.objects.create(
        site=site,
        title=title,
        starts_at=starts_at,
        state=Video.State.SCHEDULED if is_scheduled else Video.State.LIVE,
        started_at=None if is_scheduled else now,
        **settings,
    )
    _append(EventType.VIDEO_CHANGED if is_scheduled else EventType.VIDEO_STARTED, video)
    return video


def update_video(video: Video, **fields: Any) -> None:
    """Write these fields alone. A scheduled video that loses its `starts_at` starts now."""
    with site_transaction(video.site_id, video.id):
        _save(EventType.VIDEO_CHANGED, video, **fields)
        if Video.objects.filter(id=video.id, state=Video.State.SCHEDULED, starts_at=None).exists():
            start_video(video)


def start_video(video: Video) -> bool:
    """Go live, also after an end by mistake. Returns whether that changed anything."""
    times = {"started_at": video.started_at or timezone.now(), "ended_at": None}
    return _move(EventType.VIDEO_STARTED, video, state=Video.State.LIVE, **times)


def end_video(video: Video) -> bool:
    return _move(EventType.VIDEO_ENDED, video, state=Video.State.ENDED, ended_at=timezone.now())


def start_due_videos() -> None:
    """One that is locked is left to the next call, so that it delays no other."""
    due = Video.objects.filter(state=Video.State.SCHEDULED, starts_at__lte=timezone.now())
    for video_id in due.values_list("id", flat=True):
        with transaction.atomic():
            unlocked = due.select_for_update(skip_locked=True, no_key=True)
            if video := unlocked.filter(id=video_id).first():
                start_video(video)


def delete_video(video: Video) -> None:
    with site_transaction(video.site_id, video.id):
        Video.objects.filter(id=video.id).delete()
        Moment.objects.filter(video=video).delete()
        start_job(video.site_id, delete_comments, steps_now=1, video_id=video.id)
        _append(EventType.VIDEO_DELETED, video)


def delete_comments(site_id: str, *, video_id: str) -> Progress:
    rows = LiveComment.objects.filter(site_id=site_id, video_id=video_id)
    deleted, _ = rows.filter(id__in=rows.order_by("-id").values("id")[:BATCH_COMMENTS]).delete()
    return {} if deleted == BATCH_COMMENTS else None


def purge_site(site_id: str) -> None:
    for video in Video.objects.filter(site_id=site_id):
        delete_video(video)
    for model in (LiveComment, Follow):
        model.objects.filter(site_id=site_id).delete()


def _move(event_type: EventType, video: Video, *, state: str, **times: datetime | None) -> bool:
    with site_transaction(video.site_id, video.id):
        if (
            not Video.objects.select_for_update(no_key=True)
            .filter(id=video.id)
            .exclude(state=state)
        ):
            return False
        _save(event_type, video, state=state, **times)
    return True


def _save(event_type: EventType, video: Video, **fields: Any) -> None:
    update(video, **fields)
    Video.objects.filter(id=video.id).update(version=F("version") + 1)
    _append(event_type, video)


def _append(event_type: EventType, video: Video) -> None:
    append(Event(event_type, video.site_id, [video.id], place_id=video.id))
