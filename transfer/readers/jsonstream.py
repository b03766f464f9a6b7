"""Streaming the records of JSON exports."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import ijson
import msgspec

from core.refusals import BadInput
from transfer.readers.files import CHUNK_BYTES, Source, cut_short

Shape = TypeVar("Shape")


def read_lines(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each line's place, for messages, and its value."""
    for number, line in enumerate(_decode(source), 1):
        if line.isspace():
            continue
        source.end_record()
        try:
            yield f"line {number}", msgspec.json.decode(line, type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError) as error:
            if not line.endswith("\n"):
                raise cut_short(f" in line {number}") from error
            raise BadInput("bad_json", f"Line {number} is not a JSON record: {error}.") from error


def read_members(source: Source) -> Iterator[tuple[str, Any]]:
    """Yield the members of one large object, and those that are arrays an item at a time."""
    depth, name, builder = 0, "", None
    chunks = iter(partial(_decode(source).read, CHUNK_BYTES), "")
    utf8 = ijson.from_iter(chunk.encode() for chunk in chunks)
    try:
        for event, value in ijson.basic_parse(utf8, use_float=True):
            if depth == 2 and event == "start_map":
                builder = ijson.ObjectBuilder()
            depth += event.startswith("start_") - event.startswith("end_")
            if builder:
                builder.event(event, value)
                if depth == 2:
                    yield name, builder.value
                    builder = None
                    source.end_record()
            elif event == "map_key":
                name = value if depth == 1 else ""
            elif depth == 1 and not event.endswith(("_map", "_array")):
                yield name, value
    except ijson.JSONError as error:
        if "premature EOF" in str(error):
            raise cut_short() from error
        raise BadInput("bad_json", f"The JSON is broken: {str(error).splitlines()[0]}") from error


def read_first_keys(head: str) -> set[str]:
    """The keys of the first object, as far as the head of its file shows them."""
    keys = set()
    with suppress(ijson.JSONError, UnicodeError):
        depth = 0
        for event, value in ijson.basic_parse(head.encode(), use_float=True, buf_size=64):
            depth += event.startswith("start_") - event.startswith("end_")
            if event == "map_key" and depth == 1:
                keys.add(value)
    return keys


def shape(value: Any, kind: type[Shape], where: str) -> Shape:
    """Check a decoded record. A null stands for a missing field."""
    if isinstance(value, dict):
        value = {name: field for name, field in value.items() if field is not None}
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput("bad_record", f"The record at {where} is not valid: {error}.") from error


def _decode(source: Source) -> io.TextIOWrapper:
    return io.TextIOWrapper(source, json.detect_encoding(source.head))
