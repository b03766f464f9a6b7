"""How django-allauth treats staff accounts, and whether an account's address is its own."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse

from core.refusals import Refusal
from signin.mail import MAILS_PER_MAILBOX_HOUR, check_may_mail, refusing_mail_errors
from sites.forms import ADDRESS_TAKEN
from sites.limits import Limit
from sites.models import Account

View = Callable[..., HttpResponse]


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {"email_taken": ADDRESS_TAKEN}

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return bool(settings.SIGNUP_ENABLED)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("admin:index")

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _at_public_origin(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, confirmation: Any) -> str:
        return _at_public_origin(super().get_email_confirmation_url(request, confirmation))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A sign-up has made its account by now, so a failure is told and not raised."""
        try:
            with refusing_mail_errors():
                super().send_mail(template_prefix, email, context)
        except Refusal as refusal:
            messages.error(self.request, refusal.detail)


def is_confirmed(account: Account) -> bool:
    """An invitation or the operator can give an account any address."""
    addresses = EmailAddress.objects.filter(user=account, email=account.email, verified=True)
    return bool(addresses.exists())


def forget_former_holders(email: str) -> None:
    """allauth goes on counting an address as taken after the operator has changed it."""
    EmailAddress.objects.filter(email=email).exclude(user__email=email).delete()


def ask_to_confirm(request: HttpRequest, account: Account) -> None:
    check_may_mail(account.email, Limit(f"confirm:{account.pk}", MAILS_PER_MAILBOX_HOUR, 3600))
    EmailAddress.objects.filter(user=account).exclude(email=account.email).delete()
    forget_former_holders(account.email)
    address, _ = EmailAddress.objects.get_or_create(
        user=account, email=account.email, defaults={"primary": True}
    )
    address.send_confirmation(request)


def in_admin_look(view: View) -> View:
    """Give a page what Unfold's layout needs, and tell it which features are on."""

    @wraps(view)
    def dressed(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        response = view(request, **kwargs)
        if isinstance(response, TemplateResponse):
            response.context_data = {
                **admin.site.each_context(request),
                "mail_enabled": settings.MAIL_ENABLED,
                "signup_enabled": settings.SIGNUP_ENABLED,
                **(response.context_data or {}),
            }
        return response

    return dressed


def _at_public_origin(url: str) -> str:
    """A link in a mail never depends on the Host header of whoever asked for it."""
    return settings.PUBLIC_ORIGIN + urlsplit(url).path
