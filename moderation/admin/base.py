"""What the queue, People and the log share."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from moderation.batches import Batch
from moderation.models import LogEntry
from sites.admin.base import MAX_SITES_IN_MENU, get_scope
from sites.models import Commenter


def announce(batch: Batch) -> None:
    """Say on the next page what came of it, with a button that undoes it."""
    context = {"message": batch.describe(), "entries": batch.undoable}
    html = render_to_string("moderation/outcome.html", context, batch.request)
    level = messages.SUCCESS if batch.entries and not batch.refusals else messages.WARNING
    messages.add_message(batch.request, level, html)


@admin.display(description="Site")
def site_name(row: Commenter | LogEntry) -> str:
    return row.site_id


class SiteFilter(admin.SimpleListFilter):
    """Lists an account's few sites. With more, `?site=` still works."""

    title = "site"
    parameter_name = "site"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        scope = get_scope(request) or []
        names = sorted(scope) if 1 < len(scope) <= MAX_SITES_IN_MENU else []
        return [(name, name) for name in names or filter(None, [self.value()])]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(site_id=self.value()) if self.value() else queryset
