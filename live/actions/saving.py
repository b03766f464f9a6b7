"""A show's part in posting: slow mode, raids, ratings, and one insert for a batch."""

from collections.abc import Sequence
from datetime import timedelta
from hashlib import blake2b

from django.utils import timezone

from core.db.sql import execute, insert
from live.access import check_live, no_such_video
from live.feed import rating
from live.ids import new_comment_id
from live.models import LiveComment, Video
from posting.checks import share_by_address
from posting.drafts import Draft
from posting.models import Reason, State
from sites import limits
from sites.limits import Limit

CERTAIN_SPAM_SCORE = 0.98
RAID_NEWCOMER_AGE = timedelta(minutes=10)
REPEAT_SECONDS = 30
FLOOD_POSTS, FLOOD_SECONDS = 3, 10

# Only deleting the video waits for this lock, or makes it wait.
_KEEP_VIDEO = "SELECT state FROM live_video WHERE id = %s FOR KEY SHARE"


def get_slow_mode(video: Video, draft: Draft) -> list[Limit]:
    if not (seconds := video.wait_seconds):
        return []
    name = f"slow:{video.id}:{seconds}"  # With the pace, so that a change of it applies at once.
    own = Limit(f"{name}:{draft.author.id}", 1, seconds, "slow_mode", "Slow mode is on.")
    return [own, *share_by_address(draft, name, 1, seconds)]


def score(video: Video, drafts: Sequence[Draft]) -> None:
    _rate(video, drafts)
    for draft in drafts:
        author = draft.author
        is_raider = video.raid and not (author.role or author.trusted or draft.reason)
        if draft.reason == Reason.SPAM and draft.spam_score >= CERTAIN_SPAM_SCORE:
            draft.state = State.SPAM
        elif is_raider and timezone.now() - author.created < RAID_NEWCOMER_AGE:
            draft.state, draft.reason = State.HELD, Reason.RAID


def save(video: Video, comments: Sequence[LiveComment]) -> None:
    if not (rows := execute(_KEEP_VIDEO, [video.id])):
        raise no_such_video()
    [(video.state,)] = rows
    check_live(video)
    now = timezone.now()
    for comment in comments:
        comment.video_id, comment.id, comment.created = video.id, new_comment_id(now), now
    insert(comments)


def digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()


def _rate(video: Video, drafts: Sequence[Draft]) -> None:
    """Repeats and floods are counted like rate limits, so that all processes see them."""
    words = [rating.split_words(draft.text) for draft in drafts]
    gists = (digest(f"{video.id} {rating.gist(each)}").hex() for each in words)
    over = limits.use(
        [Limit(f"said:{gist}", 1, REPEAT_SECONDS) for gist in gists]
        + [Limit(f"flood:{draft.author.id}", FLOOD_POSTS, FLOOD_SECONDS) for draft in drafts]
    )
    for place, draft in enumerate(drafts):
        stars = rating.rate(
            words[place],
            spam_score=draft.spam_score,
            is_guest=draft.author.is_guest,
            is_repeat=bool(over[place]),
            is_flood=bool(over[len(drafts) + place]),
        )
        draft.columns["rating"] = rating.STAFF if draft.author.role else stars
