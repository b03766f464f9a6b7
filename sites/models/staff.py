"""The people who sign in to the admin, and what they may do on each site."""

import secrets
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from sites.models.site import Site
from sites.names import MAX_NAME_CHARACTERS

INVITATION_LIFETIME = timedelta(days=7)


class AccountManager(BaseUserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> "Account":
        return self.get(email=(username or "").lower())

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "Account":
        account = self.model(email=email.lower(), **fields)
        account.set_password(password)
        account.save()
        return account

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "Account":
        return self.create_user(email, password, is_superuser=True, **fields)


class Account(AbstractBaseUser):
    """Rights come from roles on sites, so there are no groups and no model permissions."""

    USERNAME_FIELD = EMAIL_FIELD = "email"

    email = models.EmailField("e-mail address", unique=True)
    name = models.CharField(
        max_length=MAX_NAME_CHARACTERS, blank=True, help_text="Shown beside your comments."
    )
    is_active = models.BooleanField("active", default=True)
    is_superuser = models.BooleanField(
        "operator", default=False, help_text="Runs this install, and can act on every site."
    )
    created = models.DateTimeField(default=timezone.now, editable=False)

    objects: ClassVar[AccountManager] = AccountManager()

    class Meta:
        constraints = (models.UniqueConstraint(Lower("email"), name="account_email_any_case"),)

    def __str__(self) -> str:
        return self.name or self.email

    @property
    def is_staff(self) -> bool:
        return self.is_active

    def clean(self) -> None:
        self.email = self.email.lower()

    def has_perm(self, _permission: str, _row: object = None) -> bool:
        return self.is_active and self.is_superuser

    def has_module_perms(self, _app: str) -> bool:
        return self.is_active and self.is_superuser


class Role(models.Model):
    class Kind(models.TextChoices):
        OWNER = "owner"
        MODERATOR = "moderator"

    site = models.ForeignKey(Site, models.CASCADE, related_name="roles", db_index=False)
    account = models.ForeignKey(Account, models.CASCADE, related_name="roles")
    kind = models.CharField("role", max_length=9, choices=Kind, default=Kind.MODERATOR)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["site", "account"], name="one_role"),)

    def __str__(self) -> str:
        return f"{self.account}, {self.kind} of {self.site_id}"


def _new_key() -> str:
    return secrets.token_urlsafe(24)


def _invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


class Invitation(models.Model):
    """A link, good once, that gives a role to whoever opens it."""

    site = models.ForeignKey(Site, models.CASCADE, related_name="invitations")
    email = models.EmailField("e-mail address")
    kind = models.CharField("role", max_length=9, choices=Role.Kind, default=Role.Kind.MODERATOR)
    key = models.CharField(max_length=32, unique=True, default=_new_key, editable=False)
    expires = models.DateTimeField(default=_invitation_expiry, editable=False)

    def __str__(self) -> str:
        return f"Invitation for {self.email}"
