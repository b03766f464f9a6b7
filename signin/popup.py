"""The window in which a reader or a moderator agrees to sign in to one site's widget.

It runs on Hubbub's own origin, so it needs no third-party cookie, and it logs nobody in.
"""

from dataclasses import replace
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from core.http.headers import foreign_origin
from core.refusals import BadInput, Missing
from signin import codes, providers
from signin.codes import Identity
from signin.providers import Query
from signin.sessions import check_name
from signin.staff_forms import LoginForm
from sites.access import check_origin, get_site, get_staff_role
from sites.addresses import hash_address
from sites.limits import check_limit
from sites.models import Account, Commenter, Provider, Site
from sites.names import MAX_NAME_CHARACTERS

STAFF_WAY = "staff"
POPUPS_PER_ADDRESS_MINUTE = 120


class QueryForm(forms.Form):
    site = forms.CharField(max_length=100)
    origin = forms.RegexField(r"^https?://[^/\s]+$", max_length=300)
    ticket = forms.RegexField(codes.TICKET, strip=True)
    way = forms.CharField(max_length=40)
    language = forms.ChoiceField(choices=settings.LANGUAGES)


class NameForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Your name"),
        max_length=MAX_NAME_CHARACTERS,
        widget=forms.TextInput({"dir": "auto"}),
    )

    def __init__(self, site: Site, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.site = site

    def clean_name(self) -> str:
        try:
            return check_name(self.site, self.cleaned_data["name"])
        except BadInput:
            raise forms.ValidationError(gettext("Choose another name for this site.")) from None


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def popup(request: HttpRequest) -> HttpResponse:
    form = QueryForm(request.GET)
    if not form.is_valid():
        raise BadInput("invalid", "This sign-in link is incomplete. Start again from the comments.")
    site = get_site(form.cleaned_data["site"])
    query: Query = form.cleaned_data | {"site": site.name}
    check_origin(site, foreign_origin(query["origin"], request.get_host()))
    ask = _ask_staff if query["way"] == STAFF_WAY else _ask_reader
    with translation.override(query["language"]):
        return providers.keep_opener(ask(request, site, query))


def _ask_reader(request: HttpRequest, site: Site, query: Query) -> HttpResponse:
    codes.check_takes_members(site)
    if query["way"] not in settings.OAUTH_PROVIDERS:
        raise Missing("unknown_provider", "There is no such way to sign in.")
    identity = providers.find_identity(request, query)
    if identity is None:
        asker = hash_address(site, request.META["REMOTE_ADDR"])
        check_limit(f"popups:{asker}", POPUPS_PER_ADDRESS_MINUTE, 60)
        return providers.send_to_provider(request, query)
    # A name that they chose here before stands in place of the provider's.
    known = Commenter.objects.filter(site=site, provider=Provider.OAUTH, subject=identity.subject)
    name = known.values_list("name", flat=True).first() or identity.name
    form = NameForm(site, request.POST or None, initial={"name": name})
    if not form.is_valid():
        context = {"site": site, "query": query, "form": form, "email": identity.email}
        return render(request, "signin/consent.html", context)
    providers.forget_identity(request, query)
    return _hand_over(request, site, query, replace(identity, name=form.cleaned_data["name"]))


def _ask_staff(request: HttpRequest, site: Site, query: Query) -> HttpResponse:
    """Someone who is logged in to the admin only agrees; anyone else gives their password."""
    account = request.user
    if isinstance(account, Account) and get_staff_role(account, site.name):
        if request.method == "POST":
            return _hand_over(request, site, query, _identify(account))
        return render(request, "signin/staff.html", {"site": site, "query": query})
    form = LoginForm(request, request.POST or None)
    if form.is_valid():
        if get_staff_role(form.get_user(), site.name):
            return _hand_over(request, site, query, _identify(form.get_user()))
        form.add_error(None, gettext("That account does not moderate this site."))
    return render(request, "signin/staff.html", {"site": site, "query": query, "form": form})


def _identify(account: Account) -> Identity:
    return Identity(Provider.ACCOUNT.value, str(account.pk), account.name)


def _hand_over(request: HttpRequest, site: Site, query: Query, identity: Identity) -> HttpResponse:
    code = codes.issue_code(site=site, ticket=query["ticket"], identity=identity)
    return render(request, "signin/done.html", {"query": query, "code": code})
