"""The people who comment. Each belongs to one site."""

from datetime import UTC, datetime

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from core.db.sharding import IdField, SplitKey, UnconstrainedForeignKey
from core.ids import random_id
from sites.models.site import Site
from sites.names import MAX_NAME_CHARACTERS

COMMENTER_ID_LENGTH = 16
MAX_SUBJECT_CHARACTERS = 400
FOR_GOOD = datetime(9000, 1, 1, tzinfo=UTC)


def new_commenter_id() -> str:
    return random_id(COMMENTER_ID_LENGTH)


class Provider(models.TextChoices):
    GUEST = "guest"
    SSO = "sso", "SSO"
    EMAIL = "email", "E-mail"
    OAUTH = "oauth", "OAuth"
    ACCOUNT = "account", "Staff account"
    IMPORT = "import", "Imported"


class Badge(models.TextChoices):
    GUEST = "guest"
    MEMBER = "member"
    MODERATOR = "moderator"
    HOST = "host"


class Commenter(models.Model):
    split_by = "site_id"

    id: IdField[str | None, str] = IdField(
        primary_key=True, max_length=COMMENTER_ID_LENGTH, default=new_commenter_id, editable=False
    )
    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    provider = models.CharField(max_length=7, choices=Provider)
    subject = models.CharField(max_length=MAX_SUBJECT_CHARACTERS)
    account = UnconstrainedForeignKey(
        settings.AUTH_USER_MODEL, related_name="+", null=True, blank=True
    )
    name = models.CharField(max_length=MAX_NAME_CHARACTERS)
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=9, blank=True, choices=Badge.choices[2:])
    friends = ArrayField(models.TextField(), default=list, blank=True)
    trusted = models.BooleanField(default=False, help_text="No rule holds their comments.")
    is_newcomer = models.BooleanField(default=True)
    banned_until = models.DateTimeField(null=True, blank=True)
    address_hash = models.CharField(max_length=32, blank=True)
    address_seen = models.DateTimeField(null=True, blank=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            SplitKey("site", name="commenter_key"),
            models.UniqueConstraint(fields=["site", "provider", "subject"], name="one_commenter"),
        )
        indexes = (
            models.Index(fields=["site", "-created"], name="commenter_by_site"),
            models.Index(fields=["-created"], name="commenter_by_time"),
            models.Index(fields=["site"], condition=~models.Q(role=""), name="commenter_with_role"),
            models.Index(
                fields=["address_seen"],
                condition=models.Q(address_seen__isnull=False),
                name="commenter_with_address",
            ),
        )

    def __str__(self) -> str:
        return self.name

    @property
    def is_guest(self) -> bool:
        return self.provider == Provider.GUEST

    @property
    def is_banned(self) -> bool:
        return self.banned_until is not None and self.banned_until > timezone.now()

    @property
    def badge(self) -> str:
        return self.role or (Badge.GUEST.value if self.is_guest else Badge.MEMBER.value)


class Token(models.Model):
    """A sign-in on one site. Only the digest of the token is stored."""

    split_by = "site_id"

    digest: IdField[str, str] = IdField(primary_key=True, max_length=43)
    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    commenter: UnconstrainedForeignKey[Commenter, Commenter] = UnconstrainedForeignKey(
        Commenter, related_name="+", db_index=True
    )
    moderates = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField(db_index=True)

    class Meta:
        constraints = (SplitKey("site", name="token_key"),)

    def __str__(self) -> str:
        return f"Token of {self.commenter_id}"


class AddressHold(models.Model):
    """Guests who share a banned person's address wait for approval."""

    split_by = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    commenter: UnconstrainedForeignKey[Commenter, Commenter] = UnconstrainedForeignKey(
        Commenter, related_name="+"
    )
    address_hash = models.CharField(max_length=32)
    until = models.DateTimeField()

    class Meta:
        constraints = (
            SplitKey("site", name="address_hold_key"),
            models.UniqueConstraint(
                fields=["site", "address_hash", "commenter"], name="one_address_hold"
            ),
        )

    def __str__(self) -> str:
        return f"Hold on the address of {self.commenter_id}"
