from typing import Annotated, Literal

from msgspec import Meta

from comments.api import handlers
from comments.consumers import find_room
from comments.schemas import Screen, ThreadComment
from comments.screens.layout import LEVELS
from comments.screens.sync import MAX_IDS, Gone
from core.hot import get, post, socket
from core.http.schema import Operation
from realtime.sockets import RoomSocket

_SORT = {"sort?": Literal["top", "new", "old"]}
_PAGE = {"site": str, "page": str}
_WINDOW = {**_SORT, "after?": str, "levels?": Annotated[int, Meta(ge=1, le=LEVELS)]}

routes = [
    get(
        "/comments",
        handlers.page_screen,
        Operation(
            "A page's first screen",
            {200: Screen, 304: None},
            "Five levels, flat, in reading order. Each `more` is the URL of what was left out.",
            query={**_PAGE, **_SORT},
        ),
    ),
    get(
        "/comments/{comment}/thread",
        handlers.thread_screen,
        Operation(
            "A screen that starts with this comment",
            {200: Screen, 304: None},
            "With `after`, which `more` links carry, the screen holds only its further replies.",
            query=_WINDOW,
        ),
    ),
    get(
        "/comments/html",
        handlers.page_html,
        Operation("A page as plain HTML", {200: "text/html", 304: None}, query={**_PAGE, **_SORT}),
    ),
    get(
        "/comments/{comment}/html",
        handlers.thread_html,
        Operation("A thread as plain HTML", {200: "text/html", 304: None}, query=_WINDOW),
    ),
    get(
        "/comments/counts",
        handlers.counts,
        Operation(
            "How many comments each page has",
            {200: handlers.Counts},
            query={"site": str, "page": Annotated[list[str], Meta(max_length=handlers.MAX_COUNTS)]},
        ),
    ),
    get(
        "/comments/gone",
        handlers.gone,
        Operation(
            "Which of these comments are no longer visible",
            {200: Gone},
            f"`ids` is up to {MAX_IDS} ids from one page, with spaces between them.",
            query={"ids": str},
        ),
    ),
    post(
        "/comments",
        handlers.post_comment,
        Operation(
            "Post a comment or a reply",
            {201: ThreadComment},
            "A retry with the same `Idempotency-Key` header returns the first comment.",
            body=handlers.Posting,
            token=True,
        ),
    ),
    socket(
        "/comments/ws",
        RoomSocket.as_asgi(find_room=find_room),
        Operation(
            "A page's changes, over a WebSocket",
            {101: None},
            "Frames have any of `added` and `changed` (comments), `removed` (ids), `count`,"
            " `closed` and `merged`.",
            query=_PAGE,
        ),
    ),
]
