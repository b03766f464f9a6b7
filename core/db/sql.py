"""Written-out SQL, for the few statements where the ORM would take longer than the database."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, IntegrityError, InternalError, connection, models

M = TypeVar("M", bound=models.Model)

Params = Sequence[Any] | Mapping[str, Any]

# What a duplicate key raises. The second is Citus's name for it.
CLASHES = (IntegrityError, InternalError)


def execute(sql: str, params: Params) -> list[tuple[Any, ...]]:
    """Run a statement that returns rows, on Django's connection and in its transaction."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        rows: list[tuple[Any, ...]] = cursor.fetchall()
    return rows


def columns(model: type[models.Model]) -> str:
    """The select list that `load` reads."""
    return ", ".join(f'{model._meta.db_table}."{name}"' for name in _names(model))


def load(model: type[M], row: Sequence[Any]) -> M:
    return model.from_db(DEFAULT_DB_ALIAS, _names(model), row)


@cache
def _names(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]
