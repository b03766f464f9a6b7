"""What hears of changes to shows: open feeds."""

from events.registry import in_web
from events.schemas import Event, EventType
from live.consumers import video_group
from live.kind import LIVE


@in_web("feeds")
def route_to_feed(event: Event) -> str | None:
    if event.kind != LIVE.name:
        return video_group(event.place_id) if event.type.startswith("video.") else None
    was_never_shown = event.type != EventType.COMMENT_PUBLISHED and "change" not in event.data
    is_pin = event.type in {EventType.COMMENT_PINNED, EventType.COMMENT_UNPINNED}
    return video_group(event.place_id) if is_pin or not was_never_shown else None
