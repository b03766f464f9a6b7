"""What is sent to viewers, encoded once for each transport however many receive it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import msgspec
from websockets import frames

# Over server-sent events, each item under this key is an unnamed event of its own.
UNNAMED = "comments"
MAX_FRAME_BYTES = 4096  # From a viewer, who sends nothing but a token.


class Frame:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data

    @cached_property
    def json(self) -> bytes:
        return msgspec.json.encode(self.data)

    @cached_property
    def websocket(self) -> bytes:
        """A whole text frame. A server masks nothing, so every socket takes the same bytes."""
        return frames.Frame(frames.Opcode.TEXT, self.json).serialize(mask=False)

    @cached_property
    def events(self) -> bytes:
        encode = msgspec.json.encode
        unnamed = [b"data: %b\n\n" % encode(item) for item in self.data.get(UNNAMED, ())]
        named = [
            b"event: %b\ndata: %b\n\n" % (name.encode(), encode(value))
            for name, value in self.data.items()
            if name != UNNAMED
        ]
        return b"".join(unnamed + named) or b":\n\n"

    @cached_property
    def chunk(self) -> bytes:
        """The events as one chunk of an HTTP/1.1 response."""
        return b"%x\r\n%b\r\n" % (len(self.events), self.events)


HEARTBEAT = Frame({})


def close_frame(code: int) -> bytes:
    return frames.Frame(frames.Opcode.CLOSE, frames.Close(code, "").serialize()).serialize(
        mask=False
    )
