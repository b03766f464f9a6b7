"""Finding videos and live comments, and who may post on them."""

from collections.abc import Iterable

from core.db import sql
from core.ids import is_id
from core.refusals import Forbidden, Missing
from live.ids import COMMENT_ID_LENGTH, VIDEO_ID_LENGTH
from live.models import LiveComment, Video
from sites.models import Commenter

_VIDEO = f"SELECT {sql.columns(Video)} FROM live_video WHERE id = %s AND site_id = %s"  # noqa: S608


def get_video(site_id: str, video_id: str) -> Video:
    if is_id(video_id, VIDEO_ID_LENGTH) and (rows := sql.execute(_VIDEO, [video_id, site_id])):
        return sql.load(Video, rows[0])
    raise no_such_video()


def find_videos(ids: Iterable[str]) -> dict[str, Video]:
    """On any site: knowing the id is what lets a viewer in."""
    return Video.objects.in_bulk({each for each in ids if is_id(each, VIDEO_ID_LENGTH)})


def no_such_video() -> Missing:
    return Missing("unknown_video", "There is no such video.")


def get_comment(site_id: str, video_id: str, comment_id: str) -> LiveComment:
    if is_id(video_id, VIDEO_ID_LENGTH) and is_id(comment_id, COMMENT_ID_LENGTH):
        rows = LiveComment.objects.filter(site_id=site_id, video_id=video_id, id=comment_id)
        if comment := rows.first():
            return comment
    raise Missing("unknown_comment", "There is no such comment.")


def check_live(video: Video) -> None:
    if video.state == Video.State.SCHEDULED:
        raise Forbidden("not_started", "The show has not started yet.")
    if video.state == Video.State.ENDED:
        raise Forbidden("ended", "The show has ended.")


def check_may_post(commenter: Commenter, video: Video) -> None:
    check_live(video)
    if video.refuses_guests and commenter.is_guest:
        raise Forbidden("members_only", "Only people who have signed in can comment now.")
