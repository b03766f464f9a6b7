"""Fields and keys for tables that Citus can split by site, page or video.

Such a model names its column in `split_by`. Every unique key includes that column, and no
foreign key constraint leaves the table.
"""

from collections.abc import Iterable
from typing import Any, TypeVar

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

from core.internals.django import ddl

_Set = TypeVar("_Set")
_Get = TypeVar("_Get")


class IdField(models.CharField[_Set, _Get]):
    """A text key that sorts bytewise."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"db_collation": "C", **kwargs})

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        # Spelled "varchar", it gets a second index for LIKE, which the C collation makes needless.
        return f"character varying({self.max_length})"


class UnconstrainedForeignKey(models.ForeignKey[_Set, _Get]):
    """A foreign key with no constraint, no index of its own and no cascade."""

    def __init__(self, to: type[models.Model] | str, **kwargs: Any) -> None:
        defaults = {"on_delete": models.DO_NOTHING, "db_constraint": False, "db_index": False}
        super().__init__(to, **{**defaults, **kwargs})


class SplitKey(models.BaseConstraint):
    """Widen the table's primary key with the split column.

    Django goes on seeing the one-column key, which its admin and foreign keys need.
    """

    def __init__(self, field: str, *, name: str) -> None:
        super().__init__(name=name)
        self.field = field

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SplitKey) and self.deconstruct() == other.deconstruct()

    def __hash__(self) -> int:
        return hash((self.name, self.field))

    def deconstruct(self) -> tuple[str, tuple[str], dict[str, Any]]:
        return "core.db.sharding.SplitKey", (self.field,), {"name": self.name}

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        ddl.defer(schema_editor, self.create_sql(model, schema_editor))

    def create_sql(self, model: Any, schema_editor: Any) -> Any:
        column = model._meta.get_field(self.field).column
        return ddl.set_primary_key(
            schema_editor, model._meta.db_table, model._meta.pk.column, column
        )

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return ddl.set_primary_key(schema_editor, model._meta.db_table, model._meta.pk.column)

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """The primary key's own validation covers it."""


def keep_fitting(values: Iterable[str], length: int) -> list[str]:
    """For a look-up by a split column: Citus fails on a value too long for it, not finding none."""
    return [value for value in values if len(value) <= length]


def update(row: models.Model, **values: Any) -> None:
    """Write these fields alone, on the row's own shard."""
    column = row.split_by  # type: ignore[attr-defined]
    type(row)._base_manager.filter(pk=row.pk, **{column: getattr(row, column)}).update(**values)
    for name, value in values.items():
        setattr(row, name, value)
