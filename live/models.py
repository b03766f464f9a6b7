from django.core.validators import MaxValueValidator, RegexValidator
from django.db import models
from django.utils import timezone

from core.db.sharding import IdField, SplitKey, UnconstrainedForeignKey
from live.ids import COMMENT_ID_LENGTH, VIDEO_ID_LENGTH, new_comment_id, new_video_id
from posting.models import Post, State
from sites.models import Commenter, Site

MOMENT_SECONDS = 5
MAX_SLOW_SECONDS = 3600
RAID_SLOW_SECONDS = 10


class Video(models.Model):
    class State(models.TextChoices):
        SCHEDULED = "scheduled"
        LIVE = "live"
        ENDED = "ended"

    split_by = "id"

    id: IdField[str | None, str] = IdField(
        primary_key=True, max_length=VIDEO_ID_LENGTH, default=new_video_id, editable=False
    )
    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=9, choices=State, default=State.LIVE)
    starts_at = models.DateTimeField(
        null=True, blank=True, help_text="It goes live by itself then. Leave empty to start now."
    )
    started_at = models.DateTimeField(null=True, blank=True, editable=False)
    ended_at = models.DateTimeField(null=True, blank=True, editable=False)
    media_url = models.URLField(
        "video URL",
        max_length=2000,
        blank=True,
        validators=[RegexValidator("(?i)^https?://", "It must start with https:// or http://.")],
        help_text="A video file, or the address of an embeddable player.",
    )
    media_offset = models.IntegerField(
        default=0, help_text="For the replay: the second of the recording when the show started."
    )
    slow_seconds = models.PositiveIntegerField(
        "slow mode",
        default=0,
        validators=[MaxValueValidator(MAX_SLOW_SECONDS)],
        help_text="Seconds that each person waits between comments. 0 turns it off.",
    )
    members_only = models.BooleanField("signed-in only", default=False)
    raid = models.BooleanField(
        default=False,
        help_text=f"Signed-in only, {RAID_SLOW_SECONDS} s between comments, and newcomers held.",
    )
    hearts = models.BigIntegerField(default=0, editable=False)
    pinned: "UnconstrainedForeignKey[LiveComment | None, LiveComment | None]" = (
        UnconstrainedForeignKey(
            "LiveComment", related_name="+", null=True, blank=True, editable=False
        )
    )
    # Rises with each change but a new comment or heart. Cached replays are kept under it.
    version = models.BigIntegerField(default=0, editable=False)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = (
            models.Index(fields=["site", "-created"], name="video_by_site"),
            models.Index(fields=["-created"], name="video_by_time"),
            models.Index(
                fields=["starts_at"], condition=models.Q(state="scheduled"), name="video_scheduled"
            ),
        )

    def __str__(self) -> str:
        return self.title

    @property
    def wait_seconds(self) -> int:
        """Slow mode as it applies now."""
        return max(self.slow_seconds, RAID_SLOW_SECONDS if self.raid else 0)

    @property
    def refuses_guests(self) -> bool:
        return self.members_only or self.raid


_HIDDEN = ~models.Q(state=State.VISIBLE)


class LiveComment(Post):
    split_by = "video_id"

    id: IdField[str | None, str] = IdField(
        primary_key=True, max_length=COMMENT_ID_LENGTH, default=new_comment_id, editable=False
    )
    video: UnconstrainedForeignKey[Video, Video] = UnconstrainedForeignKey(
        Video, related_name="comments"
    )
    rating = models.SmallIntegerField(default=0)

    class Meta:
        constraints = (
            SplitKey("video", name="live_comment_key"),
            models.UniqueConstraint(
                fields=["video", "request_key"],
                condition=models.Q(request_key__isnull=False),
                name="one_live_request",
            ),
        )
        indexes = (
            models.Index(fields=["video", "id"], name="live_by_video"),
            models.Index(fields=["site", "-created"], name="live_by_site"),
            models.Index(fields=["-created"], name="live_by_time"),
            models.Index(fields=["author", "-created"], name="live_by_author"),
            models.Index(fields=["video", "id"], condition=_HIDDEN, name="live_hidden_by_video"),
            models.Index(
                fields=["site", "state", "-created"], condition=_HIDDEN, name="live_hidden_by_site"
            ),
            models.Index(fields=["state", "-created"], condition=_HIDDEN, name="live_hidden"),
        )

    def __str__(self) -> str:
        return self.text[:60]


class Moment(models.Model):
    """How a show stood at some second after its start. None is kept while nothing changes."""

    split_by = "video_id"

    video: UnconstrainedForeignKey[Video, Video] = UnconstrainedForeignKey(
        Video, related_name="moments"
    )
    second = models.PositiveIntegerField()
    viewers = models.PositiveIntegerField()
    comments = models.PositiveIntegerField(help_text="Since the moment before.")
    hearts = models.BigIntegerField(help_text="The total so far.")

    class Meta:
        constraints = (
            SplitKey("video", name="moment_key"),
            models.UniqueConstraint(fields=["video", "second"], name="one_moment"),
        )

    def __str__(self) -> str:
        return f"Second {self.second} of {self.video_id}"


class Follow(models.Model):
    split_by = "site_id"

    site: UnconstrainedForeignKey[Site, Site] = UnconstrainedForeignKey(Site, related_name="+")
    follower: UnconstrainedForeignKey[Commenter, Commenter] = UnconstrainedForeignKey(
        Commenter, related_name="+"
    )
    followed: UnconstrainedForeignKey[Commenter, Commenter] = UnconstrainedForeignKey(
        Commenter, related_name="+", db_index=True
    )

    class Meta:
        constraints = (
            SplitKey("site", name="follow_key"),
            models.UniqueConstraint(fields=["site", "follower", "followed"], name="one_follow"),
        )

    def __str__(self) -> str:
        return f"{self.follower_id} follows {self.followed_id}"
