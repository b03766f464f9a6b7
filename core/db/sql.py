"""Written-out SQL, for the few statements where the ORM would take longer than the database."""

from collections.abc import Mapping, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

import msgspec
from django.db import DEFAULT_DB_ALIAS, IntegrityError, InternalError, connection, models

M = TypeVar("M", bound=models.Model)

Params = Sequence[Any] | Mapping[str, Any]

# What a duplicate key raises. The second is Citus's name for it.
CLASHES = (IntegrityError, InternalError)


def execute(sql: str, params: Params) -> list[tuple[Any, ...]]:
    """The rows of the last statement, run on Django's connection and in its transaction."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        cursor.set_result(-1)
        rows: list[tuple[Any, ...]] = cursor.fetchall()
    return rows


def columns(model: type[models.Model]) -> str:
    """The select list that `load` reads."""
    return ", ".join(f'{model._meta.db_table}."{name}"' for name in _names(model))


def load(model: type[M], row: Sequence[Any]) -> M:
    return model.from_db(DEFAULT_DB_ALIAS, _names(model), row)


def insert(instances: Sequence[models.Model]) -> None:
    """Save new rows of one model, whose keys are set. `bulk_create` takes three times as long."""
    model = type(instances[0])
    read = attrgetter(*(names := _writable_names(model)))
    _insert_rows(model, [dict(zip(names, read(each), strict=True)) for each in instances])
    for each in instances:
        each._state.adding, each._state.db = False, DEFAULT_DB_ALIAS


def insert_new(model: type[models.Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows that have the same columns, but never one that clashes with a stored row.

    Columns left out get their defaults.
    """
    if rows:
        left_out = set(_writable_names(model)) - set(rows[0])
        fields = model._meta.concrete_fields
        defaults = {f.attname: f.get_default() for f in fields if f.attname in left_out}
        _insert_rows(model, [{**defaults, **row} for row in rows], "ON CONFLICT DO NOTHING")


def _insert_rows(model: type[models.Model], rows: list[dict[str, Any]], ending: str = "") -> None:
    """As one JSON value, since preparing each of its own would take longer than storing it."""
    table = connection.ops.quote_name(model._meta.db_table)
    names = ", ".join(map(connection.ops.quote_name, _writable_names(model)))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({names}) SELECT {names}"  # noqa: S608
            f" FROM json_populate_recordset(NULL::{table}, %s) {ending}",
            [msgspec.json.encode(rows).decode()],
        )


@cache
def _writable_names(model: type[models.Model]) -> list[str]:
    fields = model._meta.concrete_fields
    return [f.attname for f in fields if not (f.generated or f is model._meta.auto_field)]


@cache
def _names(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]
