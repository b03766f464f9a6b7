"""PostgreSQL, Redis, Celery and mail."""

from functools import partial

from environ import Env

from hubbub.settings.base import PUBLIC_HOST
from hubbub.settings.variables import read, read_text, split

DATABASES = {
    "default": read(
        "DATABASE_URL",
        partial(Env.db_url_config, engine="core.internals.django.postgresql"),
        "a URL like postgres://user:password@host/name",
    )
}
DATABASES["default"]["OPTIONS"] = {
    "connect_timeout": 2,
    # A server that has left the network is noticed in seconds, not in hours.
    "tcp_user_timeout": 3000,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    # Giving up early on a reconnect keeps the pool from backing off for minutes in a long outage.
    "pool": {"min_size": 1, "max_size": 8, "timeout": 2, "reconnect_timeout": 2},
    **DATABASES["default"].get("OPTIONS", {}),
}

REDIS_URLS = split(read_text("REDIS_URL"))
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {
            "prefix": "hubbub",
            "hosts": [
                {"address": url, "socket_timeout": 2, "socket_connect_timeout": 1}
                for url in REDIS_URLS
            ],
        },
    }
}
CACHES = {
    "default": {
        "BACKEND": "core.internals.django.cache.RedisCache",
        "LOCATION": REDIS_URLS[0],
        "KEY_PREFIX": "cache",
    }
}

CELERY_BROKER_URL = REDIS_URLS[0].replace("unix://", "redis+socket://")
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

MAIL_ENABLED = bool(read_text("EMAIL_URL", default=""))
if MAIL_ENABLED:
    vars().update(
        read("EMAIL_URL", Env.email_url_config, "a URL like smtp+tls://user:password@host:587")
    )
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = read_text("HUBBUB_MAIL_FROM", default=f"Hubbub <hubbub@{PUBLIC_HOST}>")
