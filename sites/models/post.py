"""What nested and live comments have in common."""

from django.db import models
from django.utils import timezone

from core.db.sharding import UnconstrainedForeignKey
from sites.models.commenter import Badge, Commenter
from sites.models.site import Site
from sites.names import MAX_NAME_CHARACTERS


class State(models.TextChoices):
    VISIBLE = "visible"
    HELD = "held"
    SPAM = "spam"
    DELETED = "deleted"
    REMOVED = "removed"


class Reason(models.TextChoices):
    """Why a comment was held."""

    ALL = "all", "Every comment is held"
    NEWCOMER = "newcomer", "First comment"
    GUEST = "guest", "From a guest"
    LINK = "link", "Has a link"
    WORD = "word", "Has a held word"
    ADDRESS = "address", "Shares a banned person's address"
    SPAM = "spam", "Likely spam"
    REPORTS = "reports", "Reported by readers"
    REPEAT = "repeat", "Repeats itself"
    RAID = "raid", "Posted during a raid"
    IMPORT = "import", "Pending when imported"
    EDIT = "edit", "Edited while held"


class Post(models.Model):
    """The author's name and badge are copied in, because commenters live on other shards."""

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    author: UnconstrainedForeignKey[Commenter | None, Commenter | None] = UnconstrainedForeignKey(
        Commenter, related_name="+", null=True
    )
    author_name = models.CharField(max_length=MAX_NAME_CHARACTERS, blank=True)
    author_badge = models.CharField(max_length=9, choices=Badge, blank=True)
    text = models.TextField(blank=True)
    state = models.CharField(max_length=7, choices=State, default=State.VISIBLE)
    reason = models.CharField(max_length=8, choices=Reason, blank=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
