"""The page where staff choose their own mail."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from core.refusals import BadInput, Refusal
from core.text import clean_text
from notifications import actions
from notifications.models import Watch
from signin.mail import check_mail_enabled
from signin.staff import ask_to_confirm, is_confirmed
from sites.access import get_sites, site_key
from sites.admin.base import get_account, get_scope, get_scoped_site

SITES_PER_PAGE = 20


class WatchForm(forms.Form):
    site = forms.CharField(widget=forms.HiddenInput)
    choice = forms.ChoiceField(
        choices=[("", "No mail"), *Watch.Choice.choices],
        required=False,
        widget=UnfoldAdminSelectWidget({"aria-label": "Which mail"}),
    )


@admin.register(Watch)
class WatchAdmin(ModelAdmin):  # type: ignore[misc]
    """One page, with none of the stock views: nobody sees or sets another's choice."""

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.choose)
        return [path("", view, name="notifications_watch_changelist")]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return get_scope(request) != []

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"view": self.has_module_permission(request)}

    def choose(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return TemplateResponse(request, "notifications/choose.html", self._describe(request))
        try:
            self._save(request)
        except Refusal as refusal:
            messages.error(request, refusal.detail)
        return redirect(request.get_full_path())

    def _save(self, request: HttpRequest) -> None:
        check_mail_enabled()
        account = get_account(request)
        if "confirm" in request.POST:
            ask_to_confirm(request, account)
            return
        form = WatchForm(request.POST)
        if not form.is_valid():
            raise BadInput("invalid", "Choose one of the kinds of mail.")
        site = get_scoped_site(request, form.cleaned_data["site"])
        actions.watch(account=account, site=site, choice=form.cleaned_data["choice"])
        messages.success(request, f"Your choice for {site} is saved.")

    def _describe(self, request: HttpRequest) -> dict[str, Any]:
        account = get_account(request)
        search = site_key(clean_text(request.GET.get("q", "")))
        sites = get_sites(account).filter(name__contains=search).only("title").order_by("name")
        page = Paginator(sites, SITES_PER_PAGE).get_page(request.GET.get("p"))
        chosen = dict(Watch.objects.filter(account=account).values_list("site_id", "choice"))
        return {
            **self.admin_site.each_context(request),
            "title": "Mail",
            "mail_enabled": settings.MAIL_ENABLED,
            "is_confirmed": is_confirmed(account),
            "search": search,
            "search_box": UnfoldAdminTextInputWidget().render("q", search),
            "page": page,
            "rows": [
                (
                    site,
                    WatchForm(
                        auto_id=False, initial={"site": site.pk, "choice": chosen.get(site.pk)}
                    ),
                )
                for site in page
            ],
        }
