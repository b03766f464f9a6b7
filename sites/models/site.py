"""The tenant."""

import secrets
from urllib.parse import urlsplit

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from core.db.sharding import IdField
from sites.models.rules import Rules
from sites.origins import MAX_SITE_NAME_CHARACTERS


def new_secret() -> str:
    return secrets.token_urlsafe(36)


class Site(Rules):
    name: IdField[str, str] = IdField(primary_key=True, max_length=MAX_SITE_NAME_CHARACTERS)
    title = models.CharField(max_length=100, blank=True)
    origins = ArrayField(models.CharField(max_length=300), default=list, blank=True)
    sso_secret = models.CharField("SSO secret", max_length=64, default=new_secret, editable=False)
    filter_version = models.PositiveIntegerField(default=0, editable=False)
    created = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.title or self.name

    @property
    def hosts(self) -> list[str]:
        """The host names of the allowed origins, with no port, the site's main one first."""
        return list(dict.fromkeys(urlsplit(origin).hostname or "" for origin in self.origins))
