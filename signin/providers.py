"""OAuth and OIDC. django-allauth talks to the provider, and is stopped before it logs anyone in."""

import logging
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.base import AuthProcess
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlencode
from requests import RequestException

from core.refusals import Unavailable
from signin.codes import CODE_SECONDS, Identity
from sites.models import Provider
from sites.names import tidy_name

logger = logging.getLogger(__name__)

# The popup's query, which travels to the provider and back in allauth's state.
Query = dict[str, str]


def get_provider_names() -> dict[str, str]:
    return {
        key: app["name"] or registry.get_class(app["provider"]).name
        for key, app in settings.OAUTH_PROVIDERS.items()
    }


def send_to_provider(request: HttpRequest, query: Query) -> HttpResponse:
    provider = get_adapter().get_provider(request, query["way"])
    try:
        response: HttpResponse = provider.redirect(request, AuthProcess.REDIRECT, data=query)
    except RequestException as error:
        logger.warning("The provider %s is away: %s", query["way"], error)
        raise Unavailable("unavailable", f"{provider.name} is not answering.") from None
    return response


def find_identity(request: HttpRequest, query: Query) -> Identity | None:
    """Whom the provider vouched for, in this browser and for this popup."""
    identity: Identity | None = cache.get(_key(request, query))
    return identity


def forget_identity(request: HttpRequest, query: Query) -> None:
    cache.delete(_key(request, query))


def keep_opener(response: HttpResponse) -> HttpResponse:
    """Django's default policy, on any page or redirect, would cut a popup off from the widget."""
    response["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response


class ReaderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(self, request: HttpRequest, provider: str | None = None, **_: Any) -> list[Any]:
        apps = settings.OAUTH_PROVIDERS.items()
        return [SocialApp(**app) for key, app in apps if provider in {None, key}]

    def populate_user(self, request: HttpRequest, login: SocialLogin, data: dict[str, Any]) -> None:
        full_name = f"{data.get('first_name') or ''} {data.get('last_name') or ''}"
        names = (data.get("name"), full_name, data.get("username"))
        login.user.name = next(filter(None, (tidy_name(str(name or "")) for name in names)), "")

    def pre_social_login(self, request: HttpRequest, login: SocialLogin) -> NoReturn:
        query = login.state.get("data")
        if not query:
            self.on_authentication_error(request, login.provider)
        identity = Identity(
            provider=Provider.OAUTH.value,
            subject=f"{query['way']}:{login.account.uid}",
            name=login.user.name,
            email=next((each.email.lower() for each in login.email_addresses if each.verified), ""),
        )
        cache.set(_key(request, query), identity, CODE_SECONDS)
        raise ImmediateHttpResponse(keep_opener(redirect(_popup_url(query))))

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, exception: Exception | None = None, **extra: Any
    ) -> NoReturn:
        if exception:
            logger.warning("Sign-in with %s failed: %s", provider, exception)
        query = extra.get("extra_context", {}).get("state", {}).get("data") or {}
        context = {"retry_url": query and _popup_url(query)}
        with translation.override(query.get("language", "en")):
            page = render(request, "signin/failed.html", context, status=400)
        raise ImmediateHttpResponse(keep_opener(page))


def _popup_url(query: Query) -> str:
    return f"{reverse('signin_popup')}?{urlencode(query)}"


def _key(request: HttpRequest, query: Query) -> str:
    return f"identity:{request.session.session_key}:{query['site']}:{query['ticket']}"
