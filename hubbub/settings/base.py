"""Django itself, and where Hubbub lives."""

import logging
import sys
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import django_stubs_ext

from hubbub import DEFAULT_PUBLIC_URL
from hubbub.settings.variables import read, read_switch, read_text

django_stubs_ext.monkeypatch()


def _parse_public_url(text: str) -> SplitResult:
    url = urlsplit(text)
    has_extras = url.username or url.query or url.fragment
    if url.scheme not in {"http", "https"} or not url.hostname or url.port == 0 or has_extras:
        raise ValueError(text)
    return url


def _parse_level(text: str) -> int:
    return logging.getLevelNamesMapping()[text.upper()]


_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
DATA_DIR = Path(read_text("HUBBUB_DATA_DIR"))

DEBUG = read_switch("HUBBUB_DEBUG")

_public = read(
    "HUBBUB_PUBLIC_URL",
    _parse_public_url,
    "a URL like https://comments.example",
    DEFAULT_PUBLIC_URL,
)
PUBLIC_HOST = str(_public.hostname)
PUBLIC_ORIGIN = f"{_public.scheme}://{_public.netloc.lower()}"
URL_PREFIX = _public.path.rstrip("/")
PUBLIC_URL = PUBLIC_ORIGIN + URL_PREFIX
FORCE_SCRIPT_NAME = URL_PREFIX or None

HUBBUB_APPS = [
    "demo",
    "transfer",
    "privacy",
    "notifications",
    "moderation",
    "signin",
    "live",
    "comments",
    "posting",
    "jobs",
    "events",
    "sites",
]
INSTALLED_APPS = [
    # It only replaces `runserver`, and loading Twisted costs every other process 20 MB.
    *(["daphne"] if "runserver" in sys.argv else []),
    "launcher",
    *HUBBUB_APPS,
    "unfold",
    "unfold.contrib.filters",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "hubbub.middleware.PolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "core.http.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "hubbub.urls"
ASGI_APPLICATION = "hubbub.asgi.application"
AUTH_USER_MODEL = "sites.Account"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = f"{URL_PREFIX}/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
MEDIA_ROOT = DATA_DIR / "files"
MAX_UPLOAD_BYTES = 2 * 1024**3

_level = read("HUBBUB_LOG_LEVEL", _parse_level, "DEBUG, INFO, WARNING or ERROR", "WARNING")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {"()": "hubbub.logs.Formatter", "fmt": "%(levelname)s %(name)s: %(message)s"}
    },
    "filters": {"repeats": {"()": "hubbub.logs.Repeats"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["repeats"]}
    },
    "root": {"handlers": ["stderr"], "level": _level},
    "loggers": {
        "django": {"handlers": []},
        # A refusal is an answer, not an event; and some paths hold secrets.
        "django.request": {"level": "ERROR"},
    },
}
