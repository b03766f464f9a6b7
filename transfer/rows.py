"""Writing many plain rows at once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import msgspec
from django.db import connection, models

T = TypeVar("T")

BATCH_ROWS = 2_000


def batched(items: Iterable[T], size: int = BATCH_ROWS) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def insert_new(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows that have the same columns, but never one that clashes with a stored row.

    `bulk_create` does the same in five times as long. Columns left out get their defaults.
    """
    if not rows:
        return
    fields = [f for f in model._meta.concrete_fields if not (f.db_returning or f.generated)]
    defaults = {f.column: f.get_default() for f in fields if f.column not in rows[0]}
    table = connection.ops.quote_name(model._meta.db_table)
    columns = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({columns}) SELECT {columns}"  # noqa: S608
            f" FROM json_populate_recordset(NULL::{table}, %s) ON CONFLICT DO NOTHING",
            [msgspec.json.encode([{**defaults, **row} for row in rows]).decode()],
        )
