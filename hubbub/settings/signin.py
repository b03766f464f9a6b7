"""django-allauth: staff accounts, and the OAuth and OIDC providers that readers sign in with."""

import re
from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from hubbub.settings import base, security, services
from hubbub.settings.variables import read_text, split

_PROVIDERS_PACKAGE = "allauth.socialaccount.providers"


def read_provider(name: str) -> dict[str, Any]:
    """The fields of allauth's SocialApp, from the HUBBUB_OAUTH_<NAME>_* variables."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or name == "staff":
        raise ImproperlyConfigured(f"HUBBUB_OAUTH_PROVIDERS cannot hold the name {name!r}.")
    prefix = f"HUBBUB_OAUTH_{name.upper()}_"
    app = {"client_id": read_text(f"{prefix}CLIENT_ID"), "secret": read_text(f"{prefix}SECRET")}
    if issuer := read_text(f"{prefix}ISSUER", default=""):
        return app | {
            "provider": "openid_connect",
            "provider_id": name,
            "name": read_text(f"{prefix}NAME", default=name.title()),
            "settings": {"server_url": issuer.rstrip("/"), "oauth_pkce_enabled": True},
        }
    if name == "openid_connect" or not find_spec(f"{_PROVIDERS_PACKAGE}.{name}"):
        raise ImproperlyConfigured(f"django-allauth has no provider {name!r}: set {prefix}ISSUER.")
    return app | {"provider": name, "name": read_text(f"{prefix}NAME", default="")}


OAUTH_PROVIDERS = {
    name: read_provider(name)
    for name in split(read_text("HUBBUB_OAUTH_PROVIDERS", default="").lower())
}
_KINDS = {"openid_connect", *(app["provider"] for app in OAUTH_PROVIDERS.values())}

INSTALLED_APPS = [
    *base.INSTALLED_APPS,
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    *(f"{_PROVIDERS_PACKAGE}.{kind}" for kind in sorted(_KINDS)),
]
MIDDLEWARE = [*base.MIDDLEWARE, "allauth.account.middleware.AccountMiddleware"]

# The admin is in English; popups and mail for readers follow the language of their widget.
USE_I18N = True
LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", "English"),
    ("de", "German"),
    ("fr", "French"),
    ("es", "Spanish"),
    ("ja", "Japanese"),
    ("ar", "Arabic"),
]

LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
PASSWORD_RESET_TIMEOUT = 3600

ACCOUNT_ADAPTER = "signin.staff.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "signin.staff_forms.SignupForm",
    "change_password": "signin.staff_forms.ChangePasswordForm",
    "reset_password": "signin.staff_forms.ResetPasswordForm",
    "reset_password_from_key": "signin.staff_forms.ResetPasswordKeyForm",
}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_USER_DISPLAY = str
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
# No right comes from an address, so one that is unconfirmed only goes without moderators' mail.
ACCOUNT_EMAIL_VERIFICATION = "optional" if services.MAIL_ENABLED else "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if security.SESSION_COOKIE_SECURE else "http"
ACCOUNT_RATE_LIMITS = {
    "login_failed": "10/m/ip,5/5m/key",
    "reset_password": "20/h/ip,5/h/key",
    "signup": "20/h/ip",
}
SOCIALACCOUNT_ADAPTER = "signin.providers.ReaderAdapter"
