"""What the queue, People and the log share."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from core.refusals import Refusal
from moderation import actions
from moderation.models import Act, LogEntry
from sites.access import get_staff_commenter
from sites.admin.base import MAX_SITES_IN_MENU, get_account, get_scope, get_scoped_site
from sites.models import Commenter

Action = Callable[..., LogEntry | None]

ACTS_ON_POSTS: dict[str, Action] = {
    "approve": actions.approve,
    "restore": actions.approve,
    "remove": actions.remove,
    "spam": actions.mark_spam,
}
ACTS_ON_PEOPLE: dict[str, Action] = {
    "ban": actions.ban,
    "unban": actions.unban,
    "trust": actions.trust,
    "distrust": partial(actions.trust, trusted=False),
}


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
        counts = Counter(entry.act for entry in self.entries)
        done = [_describe(act, count) for act, count in counts.items()]
        return " ".join(done + self.refusals[:1]) or "Nothing changed."


def _describe(act: str, count: int) -> str:
    if act in ACTS_ON_PEOPLE:
        things = f"{count} {pluralize(count, 'person,people')}"
    else:
        things = f"{count} {'comment' if act in ACTS_ON_POSTS else 'act'}{pluralize(count)}"
    return f"Marked {things} as spam." if act == Act.SPAM else f"{Act(act).label} {things}."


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
