"""Secrets, proxies, cookies and the content security policy."""

from ipaddress import IPv4Network, IPv6Network, ip_network

from csp.constants import NONE, SELF

from hubbub.settings.base import PUBLIC_HOST, PUBLIC_ORIGIN, URL_PREFIX
from hubbub.settings.variables import read, read_switch, read_text, split


def _parse_count(text: str) -> int:
    if (count := int(text)) < 1:
        raise ValueError(text)
    return count


def _parse_networks(text: str) -> list[IPv4Network | IPv6Network]:
    return [] if text.lower() == "none" else [ip_network(net, strict=False) for net in split(text)]


SECRET_KEY = read_text("HUBBUB_SECRET_KEY")

METRICS_TOKEN = read_text("HUBBUB_METRICS_TOKEN", default="")
SIGNUP_ENABLED = read_switch("HUBBUB_SIGNUP")

ALLOWED_HOSTS = [f"[{PUBLIC_HOST}]" if ":" in PUBLIC_HOST else PUBLIC_HOST]
ALLOWED_HOSTS += ["localhost", "127.0.0.1", "[::1]"]
TRUSTED_PROXIES = read(
    "HUBBUB_TRUSTED_PROXIES",
    _parse_networks,
    "addresses and networks, like 127.0.0.1,10.0.0.0/8, or to none",
    default="127.0.0.1,::1",
)

# Taps a second, for each web worker. High, because a whole stadium can share one address.
HEARTS_PER_ADDRESS = read("HUBBUB_HEARTS_PER_ADDRESS", _parse_count, "a number above 0", "20000")
# Open sockets and streams, for each web worker.
CONNECTIONS_PER_ADDRESS = read(
    "HUBBUB_CONNECTIONS_PER_ADDRESS", _parse_count, "a number above 0", "20000"
)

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
