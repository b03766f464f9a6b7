"""Celery beat's periodic tasks.

Each also runs when beat starts, so it must be safe to run early. A late run expires, since the
next one does the same work.
"""

from typing import Any

_MINUTE = 60
_HOUR = 60 * _MINUTE
_DAY = 24 * _HOUR


def _every(seconds: int, task: str, queue: str = "celery") -> dict[str, Any]:
    """The "ticks" queue has a worker of its own, for short tasks that viewers wait for."""
    return {"task": task, "schedule": seconds, "options": {"queue": queue, "expires": 2 * seconds}}


CELERY_BEAT_SCHEDULER = "core.internals.celery:Scheduler"
CELERY_IMPORTS = ["hubbub.health"]  # Only the apps' tasks are found by themselves.
CELERY_BEAT_SCHEDULE = {
    entry["task"]: entry
    for entry in (
        _every(1, "live.tasks.store_hearts", queue="ticks"),
        _every(5, "live.tasks.record_moments", queue="ticks"),
        _every(5, "live.tasks.start_due_videos", queue="ticks"),
        _every(5, "hubbub.health.note_heartbeat", queue="ticks"),
        _every(5, "jobs.tasks.run_jobs"),
        _every(5, "events.tasks.deliver_events"),
        _every(5, "notifications.tasks.send_mail"),
        _every(10, "moderation.tasks.train_filters"),
        _every(_MINUTE, "transfer.tasks.tend_jobs"),
        _every(10 * _MINUTE, "events.tasks.prune_events"),
        _every(10 * _MINUTE, "moderation.tasks.count_days"),
        _every(10 * _MINUTE, "moderation.tasks.tidy_reports"),
        _every(_HOUR, "comments.tasks.forget_addresses"),
        _every(_HOUR, "notifications.tasks.forget_notices"),
        _every(_HOUR, "sites.tasks.forget_expired"),
        _every(_DAY, "privacy.tasks.forget_ended_bans"),
        _every(_DAY, "privacy.tasks.prune_guests"),
    )
}
