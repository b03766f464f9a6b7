"""What a click in the console does."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from core.refusals import BadInput
from live.access import get_comment
from live.actions import end_video, start_video, update_video
from live.models import LiveComment, Video
from live.posting import post_comment
from moderation import actions
from moderation.access import get_author
from moderation.console.forms import ActForm, RulesForm
from moderation.forms import read
from moderation.models import LogEntry
from sites.access import check_moderates
from sites.models import Commenter, State

TIME_OUT_MINUTES = 5


def _ban(*, moderator: Commenter, post: LiveComment, minutes: int = 0) -> LogEntry | None:
    until = actions.until_after(minutes)
    entry = actions.ban(moderator=moderator, author=get_author(post), post=post, until=until)
    if post.state == State.HELD:  # A ban clears only what viewers can see.
        actions.remove(moderator=moderator, post=post)
    return entry


_ON_A_COMMENT: dict[str, Callable[..., LogEntry | None]] = {
    "approve": actions.approve,
    "remove": actions.remove,
    "pin": actions.pin,
    "unpin": partial(actions.pin, pinned=False),
    "time_out": partial(_ban, minutes=TIME_OUT_MINUTES),
    "ban": _ban,
}


def perform(*, moderator: Commenter, video: Video, data: Mapping[str, Any]) -> LogEntry | None:
    """Do the act that `data` names. Returns its entry in the log, if it has one."""
    check_moderates(moderator, video.site_id)
    asked = read(ActForm(data))
    match asked["act"]:
        case act if act in _ON_A_COMMENT:
            post = get_comment(video.site_id, video.id, asked["comment"])
            return _ON_A_COMMENT[act](moderator=moderator, post=post)
        case "undo":
            _undo(moderator, asked["entry"])
        case "rules":
            _set_rules(video, data)
        case "start":
            start_video(video)
        case "end":
            end_video(video)
        case "say":
            post_comment(author=moderator, video=video, text=asked["text"])
        case _:
            raise BadInput("unknown_act", "That is not something the console does.")
    return None


def _undo(moderator: Commenter, entry_id: int | None) -> None:
    entry = LogEntry.objects.filter(site_id=moderator.site_id, id=entry_id or 0).first()
    if not (entry and actions.undo(moderator=moderator, entry=entry)):
        raise BadInput("cannot_undo", "That can no longer be undone.")


def _set_rules(video: Video, data: Mapping[str, Any]) -> None:
    """Only the rules that were sent, so that two producers do not undo each other."""
    rules = {name: value for name, value in read(RulesForm(data)).items() if value is not None}
    update_video(video, **rules)
