"""Writing all that a site owns as JSON lines. The same content gives the same bytes."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from typing import IO, Any

import msgspec
from django.db import connection, transaction

from comments.ids import root_id
from comments.models import Page, PageKey
from core.iteration import BATCH_ROWS, batched
from sites.models import Provider, Site
from transfer import tables
from transfer.readers.records import stamp

Line = dict[str, Any]


def export_site(site: Site, file: IO[bytes], *, compress: bool) -> dict[str, int]:
    """Returns the number of lines of each kind."""
    counts: Counter[str] = Counter()
    encode = msgspec.json.Encoder().encode_lines
    packer = gzip.GzipFile("", "wb", 3, file, mtime=0) if compress else nullcontext(file)
    with packer as output, transaction.atomic(), connection.cursor() as cursor:
        # One snapshot, so that no line refers to a row that was written after its table was.
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        output.write(encode([{"hubbub": tables.VERSION}]))
        for table in tables.TABLES:
            for lines in _read_lines(table, site.name):
                output.write(encode(lines))
                counts[table.kind] += len(lines)
        output.write(encode([{"type": "end", "lines": counts.total()}]))
    return dict(counts)


def _read_lines(table: tables.Table, site_id: str) -> Iterator[list[Line]]:
    names = table.names.split()
    rows = table.select(site_id).values_list(*names).iterator(BATCH_ROWS)
    for batch in batched(rows):
        lines = [dict(zip(names, row, strict=True)) for row in batch]
        if finish := _FINISH.get(table.kind):
            finish(lines, site_id)
        yield [{"type": table.kind, **line} for line in lines]


def _finish_commenters(lines: list[Line], _site_id: str) -> None:
    for line in lines:
        if line["provider"] == Provider.ACCOUNT:
            # On another install, the account with this number is a stranger's.
            line |= {"provider": Provider.IMPORT.value, "subject": f"staff:{line['id']}"}


def _finish_pages(lines: list[Line], site_id: str) -> None:
    keys = defaultdict(list)
    rows = PageKey.objects.filter(site_id=site_id, page_id__in=[line["id"] for line in lines])
    for page_id, key in rows.order_by("key").values_list("page_id", "key"):
        keys[page_id].append(key)
    for line in lines:
        line["keys"] = keys[line["id"]]


def _finish_merged_pages(lines: list[Line], _site_id: str) -> None:
    """Point straight at the last page of a chain of merges."""
    moves = Page.objects.filter(merged_into__isnull=False).values_list(
        "merged_into", "merge_offset"
    )
    for line in lines:
        while move := moves.filter(id=line["merged_into"]).first():
            line |= {"merged_into": move[0], "merge_offset": line["merge_offset"] + move[1]}


def _finish_comments(lines: list[Line], _site_id: str) -> None:
    for line in lines:
        if line["parent"] == root_id(line["page"]):
            line["parent"] = None
        if line["source_id"] == stamp("hubbub", line["id"], line["created"]):
            line["source_id"] = ""  # It came from an export, as itself.


_FINISH = {
    "commenter": _finish_commenters,
    "page": _finish_pages,
    "merged_page": _finish_merged_pages,
    "comment": _finish_comments,
}
