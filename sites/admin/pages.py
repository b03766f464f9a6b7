"""An owner's pages about one site: set-up, preview and team."""

from typing import Any

from csp.constants import SELF
from csp.decorators import csp_replace
from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.generic import TemplateView

from core.http.urls import public_url
from core.outages import REDIS_OUTAGES
from core.refusals import BadInput, Refusal
from sites import actions, invitations
from sites.access import OWNERS
from sites.admin.base import get_scoped_site
from sites.forms import InvitationForm
from sites.install_checks import PREVIEW_PAGE, get_widget_loads
from sites.models import Site
from sites.snippets import comments_snippet

TABS = (
    ("Set-up", "admin:sites_site_set_up"),
    ("Rules", "admin:sites_site_change"),
    ("Team", "admin:sites_site_team"),
    ("Export", "admin:transfer_export"),
    ("Delete", "admin:transfer_delete_site"),
)


def get_tabs(request: HttpRequest, site: Site) -> list[dict[str, Any]]:
    links = {title: reverse(name, args=[site.name]) for title, name in TABS}
    return [
        {"title": title, "link": link, "is_current": link == request.path}
        for title, link in links.items()
    ]


class SitePage(TemplateView):
    """A POST names one of the page's `do_*` methods in `act`."""

    site: Site

    def dispatch(self, request: HttpRequest, name: str) -> HttpResponseBase:
        self.site = get_scoped_site(request, name, OWNERS)
        return super().dispatch(request)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {
            **admin.site.each_context(self.request),
            "title": str(self.site),
            "site": self.site,
            "tabs": get_tabs(self.request, self.site),
            **context,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        act = getattr(self, f"do_{request.POST.get('act')}", None)
        try:
            if act is None:
                raise BadInput("unknown_act", "That is not something this page does.")
            messages.success(request, act())
        except Refusal as refusal:
            messages.error(request, refusal.detail)
        return redirect(request.path)


class SetUpPage(SitePage):
    template_name = "sites/set_up.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        try:
            loads = get_widget_loads(self.site.name)
        except REDIS_OUTAGES:
            loads = None
        return super().get_context_data(
            snippet=comments_snippet(self.site.name),
            loads=loads,
            allowed=[*self.site.origins, settings.PUBLIC_ORIGIN],
            is_plain_http=settings.PUBLIC_URL.startswith("http:"),
        )

    def do_allow(self) -> str:
        actions.allow_origin(site=self.site, origin=self.request.POST.get("origin", ""))
        return "That origin may now take comments."

    def do_rotate(self) -> str:
        actions.rotate_sso_secret(site=self.site)
        return "The SSO secret is new. Put it on your server now: the old one no longer works."


@method_decorator(xframe_options_sameorigin, name="get")
@method_decorator(csp_replace({"frame-ancestors": [SELF]}), name="get")
class PreviewPage(SitePage):
    """The widget on a bare page, apart from the admin's styles."""

    template_name = "sites/preview.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {"site": self.site, "page": PREVIEW_PAGE, "embed": public_url("/embed.js")}


class TeamPage(SitePage):
    template_name = "sites/team.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        waiting = self.site.invitations.filter(expires__gt=timezone.now()).order_by("-expires")
        return super().get_context_data(
            roles=self.site.roles.select_related("account").order_by("-kind", "account__email"),
            invitations=[(each, invitations.get_link(each)) for each in waiting],
            form=InvitationForm(),
            mail_enabled=settings.MAIL_ENABLED,
        )

    def do_invite(self) -> str:
        form = InvitationForm(self.request.POST)
        if not form.is_valid():
            raise BadInput("invalid", str(next(iter(form.errors.values()))[0]))
        invitation = invitations.invite(site=self.site, **form.cleaned_data)
        if settings.MAIL_ENABLED:
            try:
                invitations.mail_invitation(invitation)
            except OSError as error:
                return f"The mail could not be sent ({error}), so pass the link below on yourself."
            return f"The link below is on its way to {invitation.email}."
        return f"Send the link below to {invitation.email}."

    def do_withdraw(self) -> str:
        self.site.invitations.filter(pk=self._chosen_id()).delete()
        return "The invitation is withdrawn."

    def do_dismiss(self) -> str:
        role = get_object_or_404(self.site.roles, pk=self._chosen_id())
        invitations.dismiss(role=role)
        return f"{role.account} has left the team."

    def _chosen_id(self) -> int:
        chosen = self.request.POST.get("id", "")
        return int(chosen) if chosen.isdecimal() and len(chosen) < 19 else 0
