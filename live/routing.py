from core.hot import get, mount, post, socket
from core.http.schema import Operation
from live import queries
from live.api import handlers
from live.consumers import find_room
from live.feed import replay
from live.hearts import taps
from realtime.sockets import RoomSocket
from realtime.streams import room_stream

routes = [
    post(
        "/videos/{video}/hearts",
        handlers.post_hearts,
        Operation(
            "Send hearts",
            {202: handlers.AcceptedTaps},
            f"At most {taps.MAX_PER_REQUEST} of `count` are accepted; the answer says how many."
            " `client` is any name that tells a viewer with no token from their neighbours.",
            body=handlers.Taps,
        ),
    ),
    post(
        "/videos/{video}/comments",
        handlers.post_comment,
        Operation(
            "Post a live comment",
            {201: handlers.LiveReceipt},
            "A repeated `Idempotency-Key` header returns the first comment.",
            body=handlers.NewLiveComment,
            token=True,
        ),
    ),
    get("/videos/{video}", handlers.show_video, Operation("Read a video", {200: queries.Details})),
    get(
        "/videos/{video}/replay",
        handlers.show_replay,
        Operation(
            "Replay ten seconds of a show",
            {200: replay.ReplayWindow},
            "`from` and each `at` are seconds since the start.",
            query={"from?": handlers.ReplayStart},
        ),
    ),
    mount(
        "GET",
        "/videos/{video}/comments/stream",
        room_stream(find_room),
        Operation(
            "Watch a video's feed",
            {200: "text/event-stream"},
            "Each comment is an unnamed event. With a token, friends' comments come first."
            " The WebSocket at `/videos/{video}/ws` carries the same as JSON frames.",
        ),
    ),
    socket("/videos/{video}/ws", RoomSocket.as_asgi(find_room=find_room)),
]
