"""The log: to read, and to undo acts from."""

from typing import Any, cast

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import Truncator
from django.views.decorators.http import require_POST
from unfold.paginator import InfinitePaginator
from unfold.views import ChangeList

from core.refusals import Forbidden
from moderation.acts.wording import DONE, NAMELESS, summarize
from moderation.admin.base import SiteFilter, announce, site_name
from moderation.batches import Batch
from moderation.forms import UndoForm, read
from moderation.history import find_undos
from moderation.links import person_url, queue_url
from moderation.models import AppendOnly, LogEntry
from moderation.templatetags.moderation import undo_button
from posting.posts import find_posts
from sites.admin.base import SiteScopedAdmin, get_scope

MAX_ID_DIGITS = 18


class LogList(ChangeList):  # type: ignore[misc]
    """Fetches the comments that a screen's entries are about, and their undos."""

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        entries = self.result_list
        sites, keys = {entry.site_id for entry in entries}, {entry.post_key for entry in entries}
        found, undos = find_posts(sites, keys), find_undos(entries)
        for entry in entries:
            entry.post, entry.undone = found.get(entry.post_key), undos.get(entry)


class ActFilter(admin.SimpleListFilter):
    title = parameter_name = "act"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(DONE.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[LogEntry]) -> QuerySet[LogEntry]:
        return queryset.filter(act=self.value()) if self.value() else queryset


class BanFilter(admin.SimpleListFilter):
    """Lists the removals that went with one ban. No other list has them: there can be thousands."""

    title = parameter_name = "ban"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(ban, "What one ban removed") for ban in filter(None, [self.value()])]

    def queryset(self, request: HttpRequest, queryset: QuerySet[LogEntry]) -> QuerySet[LogEntry]:
        ban = self.value() or ""
        is_id = ban.isdecimal() and len(ban) <= MAX_ID_DIGITS
        return queryset.filter(cause_id=int(ban), act="remove") if is_id else queryset.none()


class LogAdmin(SiteScopedAdmin):
    list_after_template = "moderation/undo_form.html"
    list_display = ("when", site_name, "who", "summary", "person", "comment", "why", "undo")
    list_display_links = None
    list_filter = (ActFilter, SiteFilter, BanFilter)
    search_fields = ("moderator_name", "reason")
    search_help_text = "Search by moderator or reason"
    ordering = ("-id",)
    sortable_by = ()
    paginator = InfinitePaginator
    show_facets = admin.ShowFacets.NEVER

    def get_urls(self) -> list[URLPattern]:
        listing = [
            url for url in super().get_urls() if url.name == "moderation_logentry_changelist"
        ]
        undo = self.admin_site.admin_view(require_POST(self.undo_view))
        return [*listing, path("undo/", undo, name="moderation_logentry_undo")]

    def undo_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise Forbidden("not_moderator", "You do not moderate any site yet.")
        batch = Batch(request, get_scope(request))
        batch.undo(read(UndoForm(request.POST))["entries"])
        announce(batch)
        back = request.POST.get("next", "")
        is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
        return redirect(back if is_ours else reverse("admin:moderation_logentry_changelist"))

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        entries = cast("AppendOnly", super().get_queryset(request)).prefetch_related(
            "author", "cause"
        )
        return entries if request.GET.get(BanFilter.parameter_name) else entries.without_swept()

    def get_changelist(self, request: HttpRequest, **_: Any) -> type[ChangeList]:
        return LogList

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def when(self, entry: LogEntry) -> str:
        return f"{entry.created:%d %b %Y, %H:%M}"

    def summary(self, entry: LogEntry) -> str:
        if not entry.swept or entry.is_imported:
            return summarize(entry)
        return format_html('<a class="hb-link" href="?ban={}">{}</a>', entry.pk, summarize(entry))

    def undo(self, entry: Any) -> str:
        return undo_button(entry, entry.undone)

    def person(self, entry: LogEntry) -> str:
        if entry.author is None:
            return ""
        link = '<a class="hb-link" href="{}"><bdi>{}</bdi></a>'
        return format_html(link, person_url(entry.author.id), entry.author.name or NAMELESS)

    def comment(self, entry: Any) -> str:
        if entry.post is None:
            return ""
        url = queue_url(author=entry.post.author_id or "", place=entry.post.place_id)
        text = Truncator(entry.post.text).chars(80) or "(deleted)"
        return format_html('<a href="{}"><bdi>{}</bdi></a>', url, text)
