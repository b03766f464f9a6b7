"""Isso's SQLite file. Its `preferences` (a secret) and `voters` are never read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from msgspec import Struct, convert

from core.refusals import BadInput
from transfer.readers.files import CHUNK_BYTES, MAX_RECORD_BYTES, Source
from transfer.readers.records import Markup, Record, SourceComment, SourcePage, stamp

STATES = {1: "visible", 4: "deleted"}
Row = TypeVar("Row", bound=Struct)


class IssoThread(Struct):
    id: int
    uri: str = ""
    title: str = ""


class IssoComment(Struct):
    id: int
    tid: int = 0
    parent: int = 0
    created: float = 0
    modified: float = 0
    mode: int = 0
    text: str = ""
    author: str = ""
    likes: int = 0
    dislikes: int = 0


def read(source: Source) -> Iterator[Record]:
    with TemporaryDirectory() as folder:
        copy = Path(folder, "isso.db")
        with copy.open("wb") as file:
            while chunk := source.read(CHUNK_BYTES):
                file.write(chunk)
                source.end_record()
        try:
            with closing(sqlite3.connect(f"{copy.as_uri()}?immutable=1", uri=True)) as database:
                database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_RECORD_BYTES)
                yield from map(_read_thread, _read_table(database, "threads", IssoThread))
                yield from map(_read_comment, _read_table(database, "comments", IssoComment))
        except (sqlite3.Error, ValueError, OverflowError, OSError) as error:
            raise BadInput(
                "bad_database", f"The Isso database is damaged or truncated: {error}."
            ) from error


def _read_table(database: sqlite3.Connection, table: str, kind: type[Row]) -> Iterator[Row]:
    """Read the columns that this version has, but no view or computed column: those run code."""
    found = database.execute(
        "SELECT field.name FROM sqlite_master AS t, pragma_table_info(t.name) AS field"
        " WHERE t.name = ? AND t.type = 'table' AND t.rootpage > 0",
        [table],
    )
    columns = [name for (name,) in found if name in kind.__struct_fields__]
    if "id" not in columns:
        raise BadInput("unknown_format", f"The SQLite file is not Isso's: it has no {table} table.")
    for row in database.execute(f"SELECT {', '.join(columns)} FROM {table}"):  # noqa: S608
        fields = zip(columns, row, strict=True)
        yield convert({name: value for name, value in fields if value is not None}, kind)


def _read_thread(thread: IssoThread) -> SourcePage:
    if thread.uri.startswith("/"):
        path = "/" + thread.uri.lstrip("/")  # Two slashes would make a host of its first part.
        return SourcePage(key=str(thread.id), url=path, title=thread.title)
    return SourcePage(key=str(thread.id), identifier=thread.uri, title=thread.title)


def _read_comment(row: IssoComment) -> SourceComment:
    created = datetime.fromtimestamp(row.created, UTC) if row.created else None
    return SourceComment(
        key=str(row.id),
        source_id=stamp("isso", str(row.id), created),
        page=str(row.tid),
        parent=str(row.parent or ""),
        name=unescape(row.author),
        created=created,
        state=STATES.get(row.mode, "held"),
        body=row.text,
        markup=Markup.MIXED,
        score=row.likes - row.dislikes,
        edited=bool(row.modified),
    )
