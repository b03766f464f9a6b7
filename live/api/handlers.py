"""The hot routes: what a whole audience does at once."""

import time
from typing import Annotated, Literal

import msgspec
from django.conf import settings

from core.caches import register_cache
from core.concurrency import threads
from core.concurrency.batches import Batcher, SingleFlightCache
from core.concurrency.loops import per_loop
from core.hot import Request, Response, json_response
from core.refusals import BadInput
from live import queries
from live.access import check_live
from live.feed import replay
from live.hearts import taps
from live.hearts.buffer import get_heart_buffer
from live.kind import LIVE
from live.models import Video
from posting.intake import Submission, submit
from posting.models import State
from sites.access import check_origin

MAX_REPLAY_SECONDS = 1_000_000_000

ReplayStart = Annotated[
    int, msgspec.Meta(ge=0, le=MAX_REPLAY_SECONDS, multiple_of=replay.WINDOW_SECONDS)
]

_NO_STORE = {"Cache-Control": "no-store"}
_get_video_loader = per_loop(lambda: Batcher(queries.load_videos))
_get_recent_videos = per_loop(lambda: SingleFlightCache[Video](seconds=1, most=10_000))
# Four seconds here and one in any cache beyond.
_get_recent_windows = per_loop(lambda: SingleFlightCache[Response](seconds=4, most=1000))
_get_tap_limits = per_loop(lambda: register_cache(taps.TapLimits()))
_ACCEPTED = [json_response({"count": count}, 202) for count in range(taps.MAX_PER_REQUEST + 1)]


class NewLiveComment(msgspec.Struct):
    text: str


class LiveReceipt(msgspec.Struct):
    id: str
    state: Literal["visible", "held", "removed", "deleted"]
    revision: int


class Taps(msgspec.Struct):
    count: Annotated[int, msgspec.Meta(ge=1)] = 1
    client: Annotated[str, msgspec.Meta(max_length=100)] = ""


class AcceptedTaps(msgspec.Struct):
    count: int


async def show_video(request: Request, video: str) -> Response:
    found = await _get_video_loader().submit(video)
    return json_response(queries.describe(found), headers=_NO_STORE)


async def post_comment(request: Request, video: str) -> Response:
    body = await request.json(NewLiveComment)
    comment = await submit(LIVE, video, Submission(request, body.text))
    state = State.REMOVED if comment.state == State.SPAM else comment.state
    return json_response({"id": comment.id, "state": str(state), "revision": comment.revision}, 201)


async def post_hearts(request: Request, video: str) -> Response:
    body = await request.json(Taps)
    found = await _get_recent_videos().get(video, lambda: _get_video_loader().submit(video))
    check_origin(found.site, request.origin)
    check_live(found)
    accepted = _get_tap_limits().take(
        body.count,
        client=request.token or body.client,
        address=request.address,
        per_address=settings.HEARTS_PER_ADDRESS,
        now=time.monotonic(),
    )
    get_heart_buffer().add_hearts(video, accepted)
    return _ACCEPTED[accepted]


async def show_replay(request: Request, video: str) -> Response:
    try:
        start: int = msgspec.convert(request.param("from", "0"), ReplayStart, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput("invalid", f"from: {error}.") from error
    found = await _get_video_loader().submit(video)

    async def build() -> Response:
        window = await threads.run(replay.load_window, found, start)
        return json_response(window, headers={"Cache-Control": "public, max-age=1"})

    # With the version in the key, a removal leaves the replay at once.
    return await _get_recent_windows().get((video, found.version, start), build)
