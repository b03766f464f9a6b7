"""A show played back: ten seconds of it at a time, picked as it was live."""

from collections import defaultdict
from datetime import datetime, timedelta

import msgspec

from live.feed.picking import PER_SECOND, pick
from live.ids import TIME_LENGTH, lowest_id
from live.models import MOMENT_SECONDS, LiveComment, Video
from live.schemas import ShownComment, to_feed_comment
from posting.models import State

WINDOW_SECONDS = 10
# The database hands over only the best of a busy second: enough to allow for repeated voices.
CANDIDATES_PER_SECOND = 5 * PER_SECOND

_BEST = f"""
    SELECT * FROM (
        SELECT *, row_number() OVER (
            PARTITION BY floor(extract(epoch FROM created - %(started)s))
            ORDER BY rating DESC, substr(id, {TIME_LENGTH + 1})
        ) AS place
        FROM {LiveComment._meta.db_table}
        WHERE video_id = %(video)s AND id >= %(first)s AND id < %(last)s AND state = %(state)s
    ) AS ranked WHERE place <= {CANDIDATES_PER_SECOND}
"""  # noqa: S608


class Hearts(msgspec.Struct):
    at: int
    delta: int
    total: int


class ReplayWindow(msgspec.Struct):
    """`total` is the hearts before it begins."""

    start: int = msgspec.field(name="from")
    to: int
    comments: list[ShownComment]
    total: int
    hearts: list[Hearts]


def load_window(video: Video, start: int) -> ReplayWindow:
    end = start + WINDOW_SECONDS
    if video.started_at is None:
        return ReplayWindow(start, end, [], 0, [])
    comments = _load_comments(video.id, video.started_at, start, end)
    return ReplayWindow(start, end, comments, *_load_hearts(video, start, end))


def _load_comments(video_id: str, started: datetime, start: int, end: int) -> list[ShownComment]:
    first, last = (lowest_id(started + timedelta(seconds=second)) for second in (start, end))
    rows = LiveComment.objects.raw(
        _BEST,
        {"video": video_id, "started": started, "first": first, "last": last}
        | {"state": State.VISIBLE.value},
    )
    seconds = defaultdict(list)
    times = {}
    for row in rows:
        times[row.id] = max(start, (row.created - started).total_seconds())
        seconds[int(times[row.id])].append(to_feed_comment(row))
    return [
        comment.show(at=round(times[comment.id], 3))
        for _, comments in sorted(seconds.items())
        for comment in pick(comments)
    ]


def _load_hearts(video: Video, start: int, end: int) -> tuple[int, list[Hearts]]:
    """Each moment's new hearts, spread evenly over the seconds that it tells of."""
    moments = video.moments.order_by("second").values_list("second", "hearts")
    since, before = moments.filter(second__lte=start).last() or (0, 0)
    opening, hearts = before, []
    for second, total in moments.filter(second__gt=start, second__lt=end + MOMENT_SECONDS):
        span = range(max(since, second - MOMENT_SECONDS), second)
        reached = before
        for step, at in enumerate(span, 1):
            delta = before + (total - before) * step // len(span) - reached
            reached += delta
            if at < start:
                opening = reached
            elif delta and at < end:
                hearts.append(Hearts(at, delta, reached))
        since, before = second, total
    return opening, hearts
