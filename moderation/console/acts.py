"""What a click in the console does."""

from collections.abc import Mapping
from typing import Any

from core.refusals import BadInput
from live.access import get_comment
from live.actions import end_video, start_video, update_video
from live.kind import LIVE
from live.models import Video
from moderation import acts
from moderation.console.forms import ActForm, RulesForm
from moderation.forms import read
from moderation.models import LogEntry
from posting.drafts import Draft
from posting.pipeline import post_comment
from sites.access import check_moderates
from sites.models import Commenter

TIME_OUT_MINUTES = 5


def perform(*, moderator: Commenter, video: Video, data: Mapping[str, Any]) -> LogEntry | None:
    """Do the act that `data` names. Returns its entry in the log, if it has one."""
    check_moderates(moderator, video.site_id)
    asked = read(ActForm(data))
    match asked["act"]:
        case act if act in {*acts.ACTS, "time_out"}:
            post = get_comment(video.site_id, video.id, asked["comment"])
            name, minutes = ("ban", TIME_OUT_MINUTES) if act == "time_out" else (act, None)
            terms = acts.Terms(minutes=minutes)
            return acts.perform(name, moderator=moderator, seen={post: None}, terms=terms)
        case "undo":
            _undo(moderator, asked["entry"])
        case "rules":
            _set_rules(video, data)
        case "start":
            start_video(video)
        case "end":
            end_video(video)
        case "say":
            post_comment(LIVE, video.id, Draft(moderator, asked["text"]))
        case _:
            raise BadInput("unknown_act", "That is not something the console does.")
    return None


def _undo(moderator: Commenter, entry_id: int | None) -> None:
    entry = LogEntry.objects.filter(site_id=moderator.site_id, id=entry_id or 0).first()
    if entry is None:
        raise BadInput("cannot_undo", "That can no longer be undone.")
    acts.undo(moderator=moderator, entry=entry)


def _set_rules(video: Video, data: Mapping[str, Any]) -> None:
    """Only the rules that were sent, so that two producers do not undo each other."""
    rules = {name: value for name, value in read(RulesForm(data)).items() if value is not None}
    update_video(video, **rules)
