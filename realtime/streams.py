"""The server-sent events transport, in plain ASGI: a streaming Django view holds a thread."""

import asyncio
import random
from contextlib import ExitStack

from core.hot import CORS, App, Request
from core.hot.response import encode_headers
from core.hot.types import Message, Receive, Scope, Send
from realtime.direct import direct_stream
from realtime.frames import Frame
from realtime.limits import take_connection_slot
from realtime.sockets import FindRoom
from realtime.viewers import TRY_AGAIN, AsgiViewer

# Daphne buffers without bound for a viewer who stops reading, so there a stream ends now and then.
ASGI_LIFETIME_SECONDS = (300, 600)

_HEADERS = encode_headers(
    {
        **CORS,
        "Content-Type": "text/event-stream",
        "Cache-Control": "no-store",
        "X-Accel-Buffering": "no",
    }
)


def room_stream(find_room: FindRoom) -> App:
    """An app that streams the frames of the room from `find_room(request, **path_values)`."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        with ExitStack() as stack:
            stack.callback(take_connection_slot(request.address).release)
            room = await (await find_room(request, **scope["url_route"]["kwargs"])).enter()
            stack.callback(room.leave)
            interests = await room.find_interests(request.token) if request.token else ()
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            if scope["method"] == "HEAD":
                await send(_ending(TRY_AGAIN))
                return
            if not (viewer := direct_stream(receive)):
                viewer = AsgiViewer(send, _body, _ending)
                lifetime = random.uniform(*ASGI_LIFETIME_SECONDS)
                timer = asyncio.get_running_loop().call_later(lifetime, viewer.close, TRY_AGAIN)
                stack.callback(timer.cancel)
            room.add(viewer)
            stack.callback(room.remove, viewer)
            room.set_interests(viewer, interests)
            while (await receive())["type"] != "http.disconnect":
                pass

    return app


def _body(frame: Frame) -> Message:
    return {"type": "http.response.body", "body": frame.events, "more_body": True}


def _ending(_code: int) -> Message:
    return {"type": "http.response.body"}
