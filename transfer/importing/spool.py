"""A whole export, read into a temporary file so that it can be checked, joined and sorted.

SQLite does that on disk, in a few megabytes of memory, and deletes the file as it opens it.
"""

# Only constants are put into the text of these queries.
# ruff: noqa: S608

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from core.iteration import batched
from core.refusals import BadInput
from transfer.readers.records import ExportLine, SourceAuthor, SourceComment, SourcePage

MAX_RECORDS = 5_000_000

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    CREATE TABLE pages (key TEXT PRIMARY KEY, data, place INTEGER);
    CREATE TABLE authors (key TEXT PRIMARY KEY, data);
    CREATE TABLE comments (
        key TEXT, source_id TEXT, page TEXT, parent TEXT, created REAL, state, twin, size
    );
    CREATE TABLE bodies (data);
    CREATE TABLE rows (kind TEXT, comment TEXT, data);
    CREATE INDEX rows_by_kind ON rows (kind, comment);
    CREATE TABLE stored (source_id TEXT PRIMARY KEY, id, depth) WITHOUT ROWID;
    CREATE TABLE ids (kind TEXT, old TEXT, new, PRIMARY KEY (kind, old)) WITHOUT ROWID;
"""
_INDEXES = """
    CREATE INDEX comments_by_key ON comments (key, page);
    CREATE INDEX comments_by_source ON comments (source_id);
"""
_PAGES = """
    SELECT pages.data, ifnull(used.comments, 0), ifnull(used.new, 0), used.first,
        ifnull(used.stored, '')
    FROM pages LEFT JOIN (
        SELECT page, count(*) AS comments, sum(stored.id IS NULL) AS new,
            min(created) AS first, min(stored.id) AS stored
        FROM comments LEFT JOIN stored USING (source_id) GROUP BY page
    ) AS used ON used.page = pages.key
    ORDER BY 2 DESC, pages.rowid
"""
_OUTLINE = """
    SELECT pages.place, c.rowid, c.key, c.page, c.state, c.twin, c.size,
        (SELECT rowid FROM comments WHERE source_id = c.source_id ORDER BY rowid LIMIT 1),
        iif(c.parent = '', 0, coalesce(
            (SELECT rowid FROM comments WHERE key = c.parent AND page = c.page),
            (SELECT rowid FROM comments WHERE key = c.parent),
            -1
        )),
        own.id, own.depth, above.id, above.depth
    FROM comments AS c
    LEFT JOIN pages ON pages.key = c.page
    LEFT JOIN stored AS own ON own.source_id = c.source_id
    LEFT JOIN stored AS above ON above.source_id = c.parent
    ORDER BY pages.place, c.created, c.rowid
"""
_IN = "IN (SELECT value FROM json_each(?))"

_encode = msgspec.msgpack.Encoder().encode
_decode_page = msgspec.msgpack.Decoder(SourcePage).decode
_decode_author = msgspec.msgpack.Decoder(SourceAuthor).decode
_decode_comment = msgspec.msgpack.Decoder(SourceComment).decode


class UsedPage(NamedTuple):
    page: SourcePage
    comments: int
    new_comments: int
    first: datetime | None
    stored_id: str
    """The id of one of its comments that the site already has."""


class Outline(NamedTuple):
    """A comment without its body. Comments are known by their row here, which starts at 1."""

    place: int | None
    row: int
    key: str
    page: str
    state: str
    twin: int
    """Equal for comments with the same author, time and body."""
    size: int
    first_row: int
    """The first row with this source id."""
    parent_row: int
    """0 for none, -1 for one that the file lacks."""
    stored_id: str | None
    stored_depth: int
    stored_parent_id: str | None
    stored_parent_depth: int


class Spool:
    def __init__(self) -> None:
        self.database = sqlite3.connect("")
        self.database.executescript(_SCHEMA)
        self.execute = self.database.execute
        self.records = 0

    def close(self) -> None:
        self.database.close()

    def add_page(self, page: SourcePage) -> None:
        """A page named again keeps what was said of it first, and gains what was left out."""
        found = self.execute("SELECT data FROM pages WHERE key = ?", [page.key]).fetchone()
        if not found:
            self._add("pages (key, data)", page.key, _encode(page))
        elif page.title and not (first := _decode_page(found[0])).title:
            first.title = page.title
            self.execute("UPDATE pages SET data = ? WHERE key = ?", [_encode(first), page.key])

    def add_author(self, author: SourceAuthor) -> None:
        self._add("authors", author.key, _encode(author))

    def add_comment(self, c: SourceComment, created: datetime) -> None:
        data, time = _encode(c), created.timestamp()
        twin = hash((c.name, time, c.body))
        self._add("comments", c.key, c.source_id, c.page, c.parent, time, c.state, twin, len(data))
        self.execute("INSERT INTO bodies VALUES (?)", [data])

    def add_row(self, row: ExportLine) -> None:
        self._add("rows", row.kind, row.fields.get("comment") or "", _encode(row.fields))

    def finish(self, stored: Iterable[tuple[str, str, int]]) -> None:
        """End the reading. `stored` has the source id, id and depth of the site's comments."""
        self.database.executescript(_INDEXES)
        self.database.executemany("INSERT OR IGNORE INTO stored VALUES (?, ?, ?)", stored)

    def read_pages(self) -> Iterator[UsedPage]:
        """The busiest first."""
        for data, comments, new, first, stored_id in self.execute(_PAGES):
            time = None if first is None else datetime.fromtimestamp(first, UTC)
            yield UsedPage(_decode_page(data), comments, new, time, stored_id)

    def set_places(self, places: Iterable[tuple[int, str]]) -> None:
        self.database.executemany("UPDATE pages SET place = ? WHERE key = ?", places)

    def read_outline(self) -> Iterator[Outline]:
        """By place, and oldest first."""
        return map(Outline._make, self.execute(_OUTLINE))

    def read_comments(self, rows: Collection[int]) -> dict[int, SourceComment]:
        found = self.execute(f"SELECT rowid, data FROM bodies WHERE rowid {_IN}", [_list(rows)])
        return {row: _decode_comment(data) for row, data in found}

    def read_authors(self, keys: Collection[str] | None = None) -> Iterator[SourceAuthor]:
        where, params = ("", []) if keys is None else (f"WHERE key {_IN}", [_list(keys)])
        for (data,) in self.execute(f"SELECT data FROM authors {where}", params):
            yield _decode_author(data)

    def read_rows(
        self, kind: str, comments: Collection[str] | None = None
    ) -> Iterator[list[dict[str, Any]]]:
        """In batches."""
        where, params = ("", []) if comments is None else (f"AND comment {_IN}", [_list(comments)])
        query = f"SELECT data FROM rows WHERE kind = ? {where}"
        found = (data for (data,) in self.execute(query, [kind, *params]))
        for batch in batched(found, count_bytes=len):
            yield list(map(msgspec.msgpack.decode, batch))

    def set_ids(self, kind: str, pairs: Iterable[tuple[str, str]]) -> None:
        """Remember what the file's ids have become."""
        rows = ((kind, old, new) for old, new in pairs)
        self.database.executemany("INSERT OR IGNORE INTO ids VALUES (?, ?, ?)", rows)

    def set_stored_ids(self, kind: str) -> None:
        """The same, for the comments that the site already has."""
        self.execute(
            "INSERT OR IGNORE INTO ids"
            " SELECT ?, key, id FROM comments JOIN stored USING (source_id)",
            [kind],
        )

    def find_unlinked(self, kind: str, comment_kind: str) -> Iterator[str]:
        """The comments that rows of this kind name, and that have become nothing."""
        query = """
            SELECT comment FROM rows WHERE kind = ?
            AND NOT EXISTS (SELECT 1 FROM ids WHERE ids.kind = ? AND old = comment)
        """
        return (comment for (comment,) in self.execute(query, [kind, comment_kind]))

    def read_ids(self, kind: str, olds: Collection[str]) -> dict[str, str]:
        query = f"SELECT old, new FROM ids WHERE kind = ? AND old {_IN}"
        return dict(self.execute(query, [kind, _list(olds)]))

    def _add(self, table: str, *values: object) -> None:
        self.records += 1
        if self.records > MAX_RECORDS:
            raise BadInput("file_too_large", f"The file has more than {MAX_RECORDS:,} records.")
        self.execute(f"INSERT OR IGNORE INTO {table} VALUES (?{', ?' * (len(values) - 1)})", values)


def _list(values: Iterable[object]) -> str:
    return msgspec.json.encode(list(values)).decode()
