"""What the queue, People and the log share."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.refusals import Refusal
from moderation.acts.wording import describe_done
from moderation.models import LogEntry
from sites.access import get_staff_commenter
from sites.admin.base import MAX_SITES_IN_MENU, get_account, get_scope, get_scoped_site
from sites.models import Commenter

Action = Callable[..., LogEntry | None]


class Batch:
    """An account's acts, on any of its sites. One that is refused does not stop the others."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.entries: list[LogEntry] = []
        self.refusals: list[str] = []
        self._moderators: dict[str, Commenter] = {}

    def run(self, action: Action, site_id: str, **arguments: Any) -> bool:
        """Returns whether the act was allowed."""
        if site_id not in self._moderators:
            site = get_scoped_site(self.request, site_id)
            self._moderators[site_id] = get_staff_commenter(get_account(self.request), site)
        try:
            entry = action(moderator=self._moderators[site_id], **arguments)
        except Refusal as refusal:
            self.refusals.append(refusal.detail)
            return False
        self.entries += [entry] if entry else []
        return True

    def describe(self) -> str:
        return " ".join(describe_done(self.entries) + self.refusals[:1]) or "Nothing changed."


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
