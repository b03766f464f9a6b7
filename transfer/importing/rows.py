"""Writing many plain rows at once."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from django.db import connection, models


def insert_new(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows that have the same columns, but never one that clashes with a stored row.

    `bulk_create` would spend longer preparing each value than PostgreSQL spends storing it.
    Columns left out get their defaults.
    """
    if not rows:
        return
    fields = [f for f in model._meta.concrete_fields if not (f.db_returning or f.generated)]
    defaults = {f.attname: f.get_default() for f in fields if f.attname not in rows[0]}
    table = connection.ops.quote_name(model._meta.db_table)
    columns = ", ".join(connection.ops.quote_name(field.attname) for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({columns}) SELECT {columns}"  # noqa: S608
            f" FROM json_populate_recordset(NULL::{table}, %s) ON CONFLICT DO NOTHING",
            [msgspec.json.encode([{**defaults, **row} for row in rows]).decode()],
        )
