"""Video ids are unguessable. Live comment ids sort by time, so a range of ids is a span of time."""

from datetime import UTC, datetime, timedelta

from core.ids import decode, encode, random_id

VIDEO_ID_LENGTH = 16
TIME_LENGTH = 9
COMMENT_ID_LENGTH = 16

_EPOCH = datetime.fromtimestamp(0, UTC)
_MILLISECOND = timedelta(milliseconds=1)


def new_video_id() -> str:
    return random_id(VIDEO_ID_LENGTH)


def new_comment_id(created: datetime | None = None) -> str:
    return lowest_id(created or datetime.now(UTC)) + random_id(COMMENT_ID_LENGTH - TIME_LENGTH)


def lowest_id(moment: datetime) -> str:
    """Sorts before every comment of this millisecond, and after all earlier ones."""
    return encode((moment - _EPOCH) // _MILLISECOND, TIME_LENGTH)


def created_at(comment_id: str) -> datetime:
    return _EPOCH + decode(comment_id[:TIME_LENGTH]) * _MILLISECOND
