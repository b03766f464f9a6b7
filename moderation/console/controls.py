"""The console's controls over the show itself. Acts on its comments are the queue's."""

from collections.abc import Callable, Mapping
from typing import Any

from live.actions import end_video, start_video, update_video
from live.kind import LIVE
from live.models import Video
from moderation.console.forms import RulesForm, SayForm
from moderation.forms import read
from posting.drafts import Draft
from posting.pipeline import post_comment
from sites.models import Commenter

Data = Mapping[str, Any]


def _set_rules(_moderator: Commenter, video: Video, data: Data) -> None:
    """Only the rules that were sent, so that two producers do not undo each other."""
    rules = {name: value for name, value in read(RulesForm(data)).items() if value is not None}
    update_video(video, **rules)


def _say(moderator: Commenter, video: Video, data: Data) -> None:
    post_comment(LIVE, video.id, Draft(moderator, read(SayForm(data))["text"]))


CONTROLS: dict[str, Callable[[Commenter, Video, Data], object]] = {
    "rules": _set_rules,
    "start": lambda _moderator, video, _data: start_video(video),
    "end": lambda _moderator, video, _data: end_video(video),
    "say": _say,
}
