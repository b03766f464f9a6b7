"""What every kind of comment stores, and each site's spam filter."""

from typing import Any, ClassVar

from django.db import models
from django.utils import timezone

from core.db.sharding import UnconstrainedForeignKey
from posting.authors import AuthoredModel
from sites.models import Site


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


class Post(AuthoredModel):
    # The column of its page or video.
    split_by: ClassVar[str]

    id: Any
    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    text = models.TextField(blank=True)
    state = models.CharField(max_length=7, choices=State, default=State.VISIBLE)
    reason = models.CharField(max_length=8, choices=Reason, blank=True)
    # Rises with each change of text or state, so that an act can name what its moderator saw.
    revision = models.PositiveIntegerField(default=0, db_default=0)
    # A digest of the author and their Idempotency-Key.
    request_key = models.UUIDField(null=True, editable=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def place_id(self) -> str:
        place_id: str = getattr(self, self.split_by)
        return place_id

    @property
    def key(self) -> str:
        return join_key(self.place_id, self.id)

    @property
    def parent_key(self) -> str:
        """The key of the comment that it answers, if any."""
        return ""

    @property
    def permalink(self) -> str:
        return ""


def join_key(place_id: str, post_id: str) -> str:
    return f"{place_id}.{post_id}"


def split_key(key: str) -> tuple[str, str]:
    place_id, _, post_id = key.partition(".")
    return place_id, post_id


class SpamFilter(models.Model):
    """What a site's filter has learned. `Site.filter_version` tells caches when it changes."""

    split_by = "site_id"

    site = models.OneToOneField(Site, models.DO_NOTHING, primary_key=True, db_constraint=False)
    weights = models.BinaryField()
    trained = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Spam filter of {self.site_id}"
