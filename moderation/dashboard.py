"""The admin's front page."""

import json
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from moderation.forms import ScopeForm
from moderation.links import queue_url
from moderation.models import LogEntry
from moderation.search import Search, show_count
from moderation.tallies import get_days
from posting.kinds import KINDS, within
from sites.access import OWNERS, get_sites
from sites.admin.base import get_account, get_scope

ENTRIES_SHOWN = 8
_SERIES = {
    "comments": ("On pages", "#4f80f3"),
    "live_comments": ("Live", "#e0679b"),
    "waiting": ("To review", "#d98a1f"),
}
_TICKS = {"color": "#8590a2", "precision": 0, "maxTicksLimit": 6, "maxRotation": 0}
_CHART_OPTIONS = {
    "animation": False,
    "maintainAspectRatio": False,
    "interaction": {"mode": "index", "intersect": False},
    "elements": {"point": {"radius": 0}, "line": {"borderWidth": 2}},
    "plugins": {"legend": {"align": "end", "labels": {"boxWidth": 12, "color": _TICKS["color"]}}},
    "scales": {
        "x": {"stacked": True, "ticks": _TICKS, "grid": {"display": False}},
        "y": {"stacked": True, "ticks": _TICKS, "beginAtZero": True},
    },
}


def fill(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    account = get_account(request)
    context["title"] = "Overview"
    if not get_sites(account).exists():
        return context | {"may_add_site": settings.SIGNUP_ENABLED or account.is_superuser}
    form = ScopeForm(request.GET, get_scope(request))
    scope = form.get_scope()
    days = get_days(scope)
    entries = within(LogEntry.objects.without_swept(), scope).order_by("-id")
    has_comments = any(kind.select(scope).exists() for kind in KINDS.values())
    return context | {
        "form": form,
        "queue_url": queue_url(**{name: v for name, v in form.cleaned_data.items() if v}),
        "site_to_set_up": None if has_comments else get_sites(account, OWNERS).first(),
        "today": days[-1],
        "days": days,
        "totals": {column: sum(day[column] for day in days) for column in _SERIES},
        "comments_chart": _chart(days, "comments", "live_comments"),
        "queue_chart": _chart(days, "waiting"),
        "chart_options": json.dumps(_CHART_OPTIONS),
        "entries": entries.prefetch_related("author", "cause")[:ENTRIES_SHOWN],
    }


def count_badge(request: HttpRequest) -> str:
    """The queue's size, for the sidebar."""
    return show_count(Search(get_scope(request)).count("review"))


def _chart(days: list[dict[str, Any]], *columns: str) -> str:
    """Data for Chart.js, which the admin theme brings and draws."""
    datasets = [
        {
            "label": label,
            "data": [day[column] for day in days],
            "backgroundColor": colour,
            "borderColor": colour,
        }
        for column, (label, colour) in _SERIES.items()
        if column in columns
    ]
    labels = [f"{day['day'].day} {day['day']:%b}" for day in days]
    return json.dumps({"labels": labels, "datasets": datasets})
