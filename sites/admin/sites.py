"""An owner's sites: creating one, and its rules."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html_join

from core.refusals import Forbidden
from sites.access import OWNERS, get_site_ids
from sites.actions import create_site
from sites.admin.base import SiteScopedAdmin, get_account
from sites.admin.pages import TABS, PreviewPage, SetUpPage, TeamPage, get_tabs
from sites.forms import SiteForm
from sites.models import Site

MAX_SITES_PER_OWNER = 100


class SiteAdmin(SiteScopedAdmin):
    roles = OWNERS
    site_column = "name"
    form = SiteForm
    change_form_template = "sites/rules.html"
    list_display = ("name", "title", "links", "created")
    list_display_links = None
    search_fields = ("name", "title")
    ordering = ("name",)
    fieldsets = (
        (None, {"fields": ("title", "origins")}),
        (
            "Posting",
            {
                "fields": (
                    "who_may_post",
                    "posts_per_minute",
                    "guests_per_address",
                    "edit_window_minutes",
                )
            },
        ),
        (
            "Approval",
            {
                "fields": (
                    "hold_all",
                    "hold_newcomers",
                    "hold_guests",
                    "hold_links",
                    "reports_to_hold",
                )
            },
        ),
        ("Words", {"fields": ("banned_words", "held_words")}),
        ("Limits", {"fields": ("max_length", "max_live_length", "close_after_days")}),
    )

    @admin.display(description="Manage")
    def links(self, site: Site) -> str:
        tabs = ((reverse(name, args=[site.name]), title) for title, name in TABS[:3])
        return format_html_join(" · ", '<a class="hb-link" href="{}">{}</a>', tabs)

    def get_urls(self) -> list[URLPattern]:
        pages = {"set_up": SetUpPage, "team": TeamPage, "preview": PreviewPage}
        own = [
            path(
                f"<str:name>/{name.replace('_', '-')}/",
                self.admin_site.admin_view(page.as_view()),
                name=f"sites_site_{name}",
            )
            for name, page in pages.items()
        ]
        return [*own, *super().get_urls()]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.can_enter(request) or self.has_add_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.can_enter(request, obj) if obj else self.has_module_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        """With sign-up off, only the operator decides who runs a site here."""
        return request.user.is_authenticated and (
            settings.SIGNUP_ENABLED or get_account(request).is_superuser
        )

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj:
            return self.fieldsets
        named = ("name",) if get_account(request).is_superuser else ()
        return ((None, {"fields": (*named, "title", "origins")}),)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        site = kwargs.get("obj")
        context |= {"tabs": site and get_tabs(request, site), "show_save_and_add_another": False}
        context["show_save_and_continue"] = False
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Site, form: Any, change: bool) -> None:
        if change:  # Never the whole row: the secret and the filter's version may have moved on.
            obj.save(update_fields=form.changed_data)
            return
        account = get_account(request)
        if len(get_site_ids(account, OWNERS) or ()) >= MAX_SITES_PER_OWNER:
            raise Forbidden("too_many_sites", f"An owner has at most {MAX_SITES_PER_OWNER} sites.")
        site = create_site(name=obj.name, title=obj.title, origins=obj.origins, owner=account)
        obj.name = site.name

    def response_add(self, request: HttpRequest, obj: Site, *_: Any, **__: Any) -> HttpResponse:
        return redirect("admin:sites_site_set_up", obj.name)

    def response_post_save_change(self, request: HttpRequest, obj: Site) -> HttpResponse:
        return redirect("admin:sites_site_change", obj.name)
