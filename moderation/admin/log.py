"""The log, to read."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.text import Truncator
from unfold.paginator import InfinitePaginator
from unfold.views import ChangeList

from moderation.acts.wording import DONE, summarize
from moderation.admin.base import SiteFilter, site_name
from moderation.links import person_url, queue_url
from moderation.models import LogEntry
from posting.posts import find_posts
from sites.admin.base import SiteScopedAdmin


class LogList(ChangeList):  # type: ignore[misc]
    """Fetches the comments that a screen's entries are about."""

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        entries = self.result_list
        sites, keys = {entry.site_id for entry in entries}, {entry.post_key for entry in entries}
        found = find_posts(sites, keys)
        for entry in entries:
            entry.post = found.get(entry.post_key)


class ActFilter(admin.SimpleListFilter):
    title = parameter_name = "act"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(DONE.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[LogEntry]) -> QuerySet[LogEntry]:
        return queryset.filter(act=self.value()) if self.value() else queryset


class LogAdmin(SiteScopedAdmin):
    list_display = ("when", site_name, "who", "summary", "person", "comment", "why")
    list_display_links = None
    list_filter = (ActFilter, SiteFilter)
    search_fields = ("moderator_name", "reason")
    search_help_text = "Search by moderator or reason"
    ordering = ("-id",)
    sortable_by = ()
    paginator = InfinitePaginator
    show_facets = admin.ShowFacets.NEVER

    def get_urls(self) -> list[URLPattern]:
        return [url for url in super().get_urls() if url.name == "moderation_logentry_changelist"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        return super().get_queryset(request).prefetch_related("author", "cause")

    def get_changelist(self, request: HttpRequest, **_: Any) -> type[ChangeList]:
        return LogList

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def when(self, entry: LogEntry) -> str:
        return f"{entry.created:%d %b %Y, %H:%M}"

    def summary(self, entry: LogEntry) -> str:
        return summarize(entry)

    def person(self, entry: LogEntry) -> str:
        if entry.author is None:
            return ""
        link = '<a class="hb-link" href="{}"><bdi>{}</bdi></a>'
        return format_html(link, person_url(entry.author.id), entry.author.name)

    def comment(self, entry: Any) -> str:
        if entry.post is None:
            return ""
        url = queue_url(author=entry.post.author_id or "", place=entry.post.place_id)
        text = Truncator(entry.post.text).chars(80) or "(deleted)"
        return format_html('<a href="{}"><bdi>{}</bdi></a>', url, text)
