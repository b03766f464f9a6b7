"""Daily figures for the overview. Past days are stored, since a show can add millions of rows."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, Max, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from comments.kind import NESTED
from live.kind import LIVE
from moderation.models import Tally
from moderation.search import Search
from posting.kinds import AnyKind, Scope, within

DAYS = 30
_COLUMNS: dict[str, AnyKind] = {"comments": NESTED, "live_comments": LIVE}


def get_days(scope: Scope) -> list[dict[str, Any]]:
    """The figures of the last DAYS days, oldest first. Today's are counted now."""
    today = timezone.localdate()
    days = [today - timedelta(days=back) for back in reversed(range(DAYS))]
    sums = {column: Sum(column) for column in (*_COLUMNS, "waiting")}
    rows = within(Tally.objects.all(), [Tally.ALL_SITES] if scope is None else scope)
    stored = {row["day"]: row for row in rows.values("day").annotate(**sums)}
    stored[today] = {
        "waiting": sum(rows.count() for rows in Search(scope).get_sources("review")),
        **{column: _since(kind, scope, today).count() for column, kind in _COLUMNS.items()},
    }
    return [{**dict.fromkeys(sums, 0), **stored.get(day, {}), "day": day} for day in days]


def count_recent_days() -> None:
    """Bring every site's figures up to date, from the day of the last count."""
    first = _first_day()
    Tally.objects.filter(day__lt=first).delete()
    totals = Tally.objects.filter(site_id=Tally.ALL_SITES)
    count_comments(None, totals.aggregate(last=Max("day"))["last"] or first)
    _count_waiting()


def count_comments(scope: Scope, since: date | None = None) -> None:
    since = since or _first_day()
    counts: dict[tuple[str, date], dict[str, int]] = defaultdict(dict)
    for column, kind in _COLUMNS.items():
        by_day = _since(kind, scope, since).values_list("site_id", TruncDate("created"))
        for site_id, day, count in by_day.annotate(Count("id")):
            counts[site_id, day][column] = count
    _store([Tally(site_id=s, day=day, **counts[s, day]) for s, day in sorted(counts)], *_COLUMNS)
    sites = Tally.objects.filter(day__gte=since).exclude(site_id=Tally.ALL_SITES)
    totals = sites.values("day").annotate(**{column: Sum(column) for column in _COLUMNS})
    _store([Tally(site_id=Tally.ALL_SITES, **row) for row in totals.order_by("day")], *_COLUMNS)


def _count_waiting() -> None:
    today = timezone.localdate()
    listed = Tally.objects.filter(day=today, waiting__gt=0).values_list("site_id", flat=True)
    waiting = Counter(dict.fromkeys(listed, 0))
    for rows in Search(None).get_sources("review"):
        waiting.update(dict(rows.values_list("site_id").annotate(Count("id"))))
    waiting[Tally.ALL_SITES] = waiting.total()
    _store([Tally(site_id=s, day=today, waiting=waiting[s]) for s in sorted(waiting)], "waiting")


def _first_day() -> date:
    return timezone.localdate() - timedelta(days=DAYS - 1)


def _since(kind: AnyKind, scope: Scope, day: date) -> QuerySet[Any]:
    return kind.select(scope).filter(created__gte=datetime.combine(day, time(), UTC))


def _store(tallies: list[Tally], *columns: str) -> None:
    Tally.objects.bulk_create(
        tallies, 2000, update_conflicts=True, unique_fields=["site", "day"], update_fields=columns
    )
