"""Pages in the admin. A moderator closes and opens them; an owner also names, moves and merges."""

from contextlib import suppress
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from comments import actions
from comments.admin.forms import MoveForm, PageForm
from comments.keys import normalise_key
from comments.models import Page, PageKey, is_closed
from core.refusals import BadInput
from core.text import clean_text
from sites.access import OWNERS
from sites.admin.base import SiteScopedAdmin, get_scope
from sites.edits import EditForm


def _owns(request: HttpRequest, page: Page) -> bool:
    scope = get_scope(request, OWNERS)
    return scope is None or page.site_id in scope


@admin.register(Page)
class PageAdmin(SiteScopedAdmin):
    list_display = ("name", "site_name", "count", "is_open", "created")
    list_filter = ("closed",)
    ordering = ("-created",)
    search_fields = ("title", "url")
    search_help_text = "Title, URL or id"
    readonly_fields = ("site_name", "count", "created", "move")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Page]:
        return (
            super().get_queryset(request).filter(merged_into=None).prefetch_related("keys", "site")
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Page], search_term: str
    ) -> tuple[QuerySet[Page], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        found = Q(title__icontains=term) | Q(url__icontains=term)
        with suppress(BadInput):
            keys = PageKey.objects.filter(key=normalise_key(term))
            if (scope := get_scope(request)) is not None:
                keys = keys.filter(site_id__in=scope)
            found |= Q(id__in=list(keys.values_list("page_id", flat=True)[: self.list_per_page]))
        return queryset.filter(found), False

    def get_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        if _owns(request, obj):
            return ("title", "url", "aliases", "move", "closed", "site_name", "count", "created")
        return ("title", "url", "closed", "site_name", "count", "created")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return self.readonly_fields + (() if _owns(request, obj) else ("title", "url"))

    def get_form(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        form = PageForm if _owns(request, obj) else EditForm
        return super().get_form(request, obj, form=form, **kwargs)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        """A tab or a link can outlive its page's merge."""
        merged = super().get_queryset(request).exclude(merged_into=None)
        if page := merged.filter(id=clean_text(object_id)).first():
            unsaved = " Your changes were not saved." if request.method == "POST" else ""
            messages.warning(request, f"“{page}” has been merged into this page.{unsaved}")
            return redirect("admin:comments_page_change", page.merged_into_id)
        return super().change_view(request, object_id, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Page, form: Any, change: bool) -> None:
        values = dict(form.cleaned_data)
        if keys := values.pop("aliases", None):
            actions.set_keys(page=obj, keys=keys)
        actions.update_page(obj, **values)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.move_view)
        return [path("<str:page_id>/move/", view, name="comments_page_move"), *super().get_urls()]

    def move_view(self, request: HttpRequest, page_id: str) -> HttpResponse:
        """A move to a key that already has a page is a merge, which is confirmed first."""
        page = self.get_object(request, page_id)
        if not page or not _owns(request, page):
            raise Http404
        form = MoveForm(page, request.POST if request.method == "POST" else None)
        if form.is_valid() and not form.target:
            actions.move_page(page=page, to=form.cleaned_data["to"])
            return self._done(request, page, f"Moved to {form.cleaned_data['to']}.")
        if form.target and request.POST.get("merge_into") == form.target.id:
            return self._merge(request, page, form.target)
        context = {"title": "Move or merge", "page": page, "form": form}
        context["will_close"] = form.target and self.is_open(page) and not self.is_open(form.target)
        return render(
            request, "comments/move.html", self.admin_site.each_context(request) | context
        )

    def _merge(self, request: HttpRequest, source: Page, target: Page) -> HttpResponse:
        if actions.start_merge(source=source, target=target):
            message = f"Merged “{source}” into “{target}”."
        else:
            message = f"“{source}” is being merged into “{target}”. It takes a moment."
        if self.is_open(source) and not self.is_open(target):
            message += " That page is closed, so the whole thread takes no new comments."
        return self._done(request, target, message)

    def _done(self, request: HttpRequest, page: Page, message: str) -> HttpResponse:
        self.log_change(request, page, message)
        messages.success(request, message)
        return redirect("admin:comments_page_change", page.id)

    @admin.display(description="Page")
    def name(self, page: Page) -> str:
        return Truncator(page.title or page.url or next(iter(page.keys.all()), page.id)).chars(90)

    @admin.display(description="Open", boolean=True)
    def is_open(self, page: Page) -> bool:
        return not is_closed(page.closed, page.created, page.site.close_after_days)

    @admin.display(description="Site")
    def site_name(self, page: Page) -> str:
        return page.site_id

    @admin.display(description="Has the article moved?")
    def move(self, page: Page) -> str:
        link = reverse("admin:comments_page_move", args=[page.id])
        return format_html('<a class="hb-link" href="{}">Move or merge this thread</a>', link)
