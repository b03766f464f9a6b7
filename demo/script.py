"""What the demo's people say, read from script.toml."""

from functools import cache
from pathlib import Path

import msgspec


class Remark(msgspec.Struct):
    depth: int
    by: str
    minutes_ago: int
    text: str
    score: int = 0
    pinned: bool = False
    held: bool = False


class Line(msgspec.Struct, array_like=True):
    by: str
    text: str


class Script(msgspec.Struct):
    editor: str
    thread: list[Remark]
    audience: list[Line]


@cache
def get_script() -> Script:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=Script)
