"""Secrets, proxies, cookies and the content security policy."""

from ipaddress import ip_network

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from hubbub.settings.base import PUBLIC_HOST, PUBLIC_ORIGIN, URL_PREFIX, env

SECRET_KEY = env.str("HUBBUB_SECRET_KEY")

METRICS_TOKEN = env.str("HUBBUB_METRICS_TOKEN", default="")
SIGNUP_ENABLED = env.bool("HUBBUB_SIGNUP", default=False)

ALLOWED_HOSTS = [f"[{PUBLIC_HOST}]" if ":" in PUBLIC_HOST else PUBLIC_HOST]
ALLOWED_HOSTS += ["localhost", "127.0.0.1", "[::1]"]
try:
    TRUSTED_PROXIES = [
        ip_network(net, strict=False)
        for net in env.str("HUBBUB_TRUSTED_PROXIES", default="").replace(",", " ").split()
    ]
except ValueError as error:
    raise ImproperlyConfigured(
        f"HUBBUB_TRUSTED_PROXIES takes addresses and networks, like 127.0.0.1,10.0.0.0/8: {error}."
    ) from None

# Taps a second, for each web worker. High, because a whole stadium can share one address.
HEARTS_PER_ADDRESS = env.int("HUBBUB_HEARTS_PER_ADDRESS", default=20_000)

_HTTPS = PUBLIC_ORIGIN.startswith("https:")
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN]
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = _HTTPS
CSRF_COOKIE_PATH = SESSION_COOKIE_PATH = f"{URL_PREFIX}/"
CSRF_COOKIE_NAME = "hubbub_csrf"
SESSION_COOKIE_NAME = "hubbub_session"
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _HTTPS and not URL_PREFIX else 0
SILENCED_SYSTEM_CHECKS = [
    # Subdomains, the preload list and the rest of a shared host belong to whoever owns the domain.
    *(["security.W004"] if URL_PREFIX else []),
    "security.W005",
    "security.W021",
    # The proxy that ends TLS redirects to it; hot routes never reach Django's middleware.
    "security.W008",
]

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}
