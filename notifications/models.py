"""Who wants mail, and what they have yet to be told."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from core.db.sharding import SplitKey, UnconstrainedForeignKey
from signin.mail import digest_email
from sites.models import Account, Commenter, Site

# An older comment is news to nobody, so no notice has to be kept for longer.
NOTICE_LIFETIME = timedelta(days=30)


class Subscription(models.Model):
    """A reader's wish for reply mail at one address."""

    split_by = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    reader: UnconstrainedForeignKey[Commenter, Commenter] = UnconstrainedForeignKey(
        Commenter, related_name="+"
    )
    email_digest = models.CharField(max_length=64)
    confirmed = models.BooleanField(default=False)
    language = models.CharField(max_length=2)

    class Meta:
        constraints = (
            SplitKey("site", name="subscription_key"),
            models.UniqueConstraint(fields=["site", "reader"], name="one_subscription"),
        )

    def __str__(self) -> str:
        return f"Reply mail for {self.reader_id}"

    def is_for(self, email: str) -> bool:
        """A site can change a reader's address at any sign-in; the wish does not follow it."""
        return self.email_digest == digest_email(email)


class Watch(models.Model):
    """A moderator's choice of mail about one site. With no row, there is none."""

    class Choice(models.TextChoices):
        HELD = "held", "Each held comment"
        EVERY = "every", "Every comment"
        DIGEST = "digest", "A daily digest"

    site = models.ForeignKey(Site, models.CASCADE, related_name="+", db_index=False)
    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    choice = models.CharField(max_length=6, choices=Choice)

    class Meta:
        verbose_name = verbose_name_plural = "mail"
        constraints = (models.UniqueConstraint(fields=["site", "account"], name="one_watch"),)

    def __str__(self) -> str:
        return f"Mail about {self.site_id}"


class Notice(models.Model):
    """One thing to tell one person. It outlasts its mail, so that nothing is told twice."""

    class Kind(models.TextChoices):
        REPLY = "reply"
        NEW = "new"
        HELD = "held"
        LIVE = "live"

    split_by = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    kind = models.CharField(max_length=5, choices=Kind)
    # A commenter's id for a reply, and otherwise an account's.
    recipient = models.CharField(max_length=20)
    # The id of a comment or a video, and then whatever tells this occasion from another.
    topic = models.CharField(max_length=64)
    # Null once it is dealt with.
    due = models.DateTimeField(null=True)
    created = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = (
            SplitKey("site", name="notice_key"),
            models.UniqueConstraint(
                fields=["site", "recipient", "kind", "topic"], name="one_notice"
            ),
        )
        indexes = (
            models.Index(fields=["due"], condition=models.Q(due__isnull=False), name="notice_due"),
        )

    def __str__(self) -> str:
        return f"Notice of {self.topic} for {self.recipient}"

    @property
    def subject_id(self) -> str:
        return self.topic.split()[0]
