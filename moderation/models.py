"""Reports, the log and daily figures. The queue itself is a query."""

from typing import Any, NoReturn, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from core.db.sharding import IdField, SplitKey, UnconstrainedForeignKey
from posting.models import Reason
from sites.models import Commenter, Site
from sites.names import MAX_NAME_CHARACTERS

MAX_REASON_CHARACTERS = 500
MAX_KEY_CHARACTERS = 40

# What the log records besides the acts in moderation.acts: readers' reports holding a comment,
# and taking an act back.
HOLD = "hold"
UNDO = "undo"


class AppendOnly(models.QuerySet["LogEntry"]):
    def update(self, **_: Any) -> NoReturn:
        raise TypeError("The log cannot be edited.")

    def delete(self) -> NoReturn:
        raise TypeError("The log cannot be edited.")

    def without_swept(self) -> Self:
        """Leave out the removals that were part of a ban."""
        return self.exclude(act="remove", cause__isnull=False)

    def purge(self, site_id: str) -> None:
        """Entries go only with their site."""
        models.QuerySet.delete(self.filter(site_id=site_id))


class LogEntry(models.Model):
    """One act. It names readers and comments by id alone, so erasing them leaves it as it is."""

    split_by = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    # None when readers' reports held a comment.
    moderator: UnconstrainedForeignKey[Commenter | None, Commenter | None] = (
        UnconstrainedForeignKey(Commenter, related_name="+", null=True)
    )
    moderator_name = models.CharField(max_length=MAX_NAME_CHARACTERS)
    act = models.CharField(max_length=20)
    author: UnconstrainedForeignKey[Commenter | None, Commenter | None] = UnconstrainedForeignKey(
        Commenter, related_name="+", null=True
    )
    post_key: IdField[str, str] = IdField(max_length=MAX_KEY_CHARACTERS, blank=True)
    reason = models.CharField(max_length=MAX_REASON_CHARACTERS, blank=True)
    # The end of a ban, and how many comments went with it.
    until = models.DateTimeField(null=True)
    swept = models.PositiveIntegerField(default=0)
    # The ban that a removal was part of, or the entry that an undo took back.
    cause: "UnconstrainedForeignKey[LogEntry | None, LogEntry | None]" = UnconstrainedForeignKey(
        "self", related_name="+", null=True
    )
    # What the act replaced, for undo.
    before = models.JSONField(default=dict)
    # The revision that it gave the comment, if it changed its state.
    revision = models.PositiveIntegerField(null=True)

    objects = AppendOnly.as_manager()

    class Meta:
        verbose_name_plural = "log"
        base_manager_name = "objects"
        constraints = (SplitKey("site", name="log_key"),)
        indexes = (
            models.Index(fields=["site", "-id"], name="log_by_site"),
            models.Index(fields=["author", "-id"], name="log_by_author"),
            models.Index(fields=["site", "post_key"], name="log_by_post"),
            models.Index(
                fields=["cause", "id"], condition=Q(cause__isnull=False), name="log_by_cause"
            ),
            models.Index(fields=["cause"], condition=Q(act=UNDO), name="log_undos"),
            models.Index(fields=["author", "id"], condition=Q(act="ban"), name="log_bans"),
        )

    def __str__(self) -> str:
        return f"{self.act} by {self.moderator_name}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("The log cannot be edited.")
        super().save(**options)

    def delete(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("The log cannot be edited.")

    @property
    def is_imported(self) -> bool:
        """It came in an export file, which anyone could have edited."""
        return "imported" in self.before

    @property
    def who(self) -> str:
        return self.moderator_name + (" (imported)" if self.is_imported else "")

    @property
    def why(self) -> str:
        """The moderator's reason, or else why the comment came before them."""
        held_for = self.before.get("reason")
        return self.reason or (f"({Reason(held_for).label})" if held_for else "")


class Report(models.Model):
    """It stays once settled, so that the same reader cannot report the same comment again."""

    split_by = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    post_key: IdField[str, str] = IdField(max_length=MAX_KEY_CHARACTERS)
    reporter: UnconstrainedForeignKey[Commenter, Commenter] = UnconstrainedForeignKey(
        Commenter, related_name="+", db_index=True
    )
    # Set for a guest, who could otherwise report again under a new name.
    address_hash = models.CharField(max_length=32, blank=True)
    reason = models.CharField(max_length=MAX_REASON_CHARACTERS, blank=True)
    created = models.DateTimeField(default=timezone.now)
    settled_by: UnconstrainedForeignKey[LogEntry | None, LogEntry | None] = UnconstrainedForeignKey(
        LogEntry, related_name="+", null=True
    )

    class Meta:
        constraints = (
            SplitKey("site", name="report_key"),
            models.UniqueConstraint(
                fields=["site", "post_key", "reporter"], name="report_per_person"
            ),
            models.UniqueConstraint(
                fields=["site", "post_key", "address_hash"],
                condition=~Q(address_hash=""),
                name="report_per_address",
            ),
        )
        indexes = (models.Index(fields=["site"], condition=Q(settled_by=None), name="report_open"),)

    def __str__(self) -> str:
        return f"Report of {self.post_key}"


class Tally(models.Model):
    """A site's figures for one day, in UTC. The site `ALL_SITES` has the whole install's."""

    ALL_SITES = "*"

    split_by = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    day = models.DateField(db_index=True)
    comments = models.PositiveIntegerField(default=0)
    live_comments = models.PositiveIntegerField(default=0)
    waiting = models.PositiveIntegerField(default=0, help_text="At the day's last count.")

    class Meta:
        constraints = (
            SplitKey("site", name="tally_key"),
            models.UniqueConstraint(fields=["site", "day"], name="one_tally"),
        )

    def __str__(self) -> str:
        return f"{self.site_id} on {self.day}"


class StaleFilter(models.Model):
    """A site whose spam filter has something new to learn."""

    split_by = "site_id"

    site = models.OneToOneField(Site, models.DO_NOTHING, primary_key=True, db_constraint=False)
    noted = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Stale filter of {self.site_id}"


class Queue(Report):
    """Gives the queue its place in the admin."""

    class Meta:
        proxy = True
        verbose_name_plural = "queue"


class Person(Commenter):
    class Meta:
        proxy = True
        verbose_name_plural = "people"

    def __str__(self) -> str:
        return self.name or "Deleted account"
