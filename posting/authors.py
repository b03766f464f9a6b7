"""The author snapshot: what a comment keeps of its author, who lives on another shard.

Give `Author` and `AuthoredModel` a field that `Commenter` has, and saving, erasing, bulk inserts,
the export and both wire formats carry it.
"""

from operator import attrgetter
from typing import Any

from django.db import models
from msgspec import Struct, structs

from core.db.sharding import UnconstrainedForeignKey
from sites.models import Badge, Commenter
from sites.names import MAX_NAME_CHARACTERS


class Author(Struct, frozen=True, gc=False):
    id: str | None = None
    name: str = ""
    badge: str = ""

    def to_columns(self) -> dict[str, Any]:
        return dict(zip(AUTHOR_COLUMNS, structs.astuple(self), strict=True))


class AuthoredModel(models.Model):
    author: UnconstrainedForeignKey[Commenter | None, Commenter | None] = UnconstrainedForeignKey(
        Commenter, related_name="+", null=True
    )
    author_name = models.CharField(max_length=MAX_NAME_CHARACTERS, blank=True)
    author_badge = models.CharField(max_length=9, choices=Badge, blank=True)

    class Meta:
        abstract = True

    @property
    def author_snapshot(self) -> Author:
        return Author(*_read_columns(self))


AUTHOR_FIELDS = Author.__struct_fields__
AUTHOR_COLUMNS = tuple(f"author_{name}" for name in AUTHOR_FIELDS)
# All but the id: what readers see of a person.
PROFILE_FIELDS, PROFILE_COLUMNS = AUTHOR_FIELDS[1:], AUTHOR_COLUMNS[1:]
# Those of them that a commenter stores, rather than works out.
STORED_PROFILE = [field.name for field in Commenter._meta.fields if field.name in PROFILE_FIELDS]

_read_fields = attrgetter(*AUTHOR_FIELDS)
_read_columns = attrgetter(*AUTHOR_COLUMNS)


def take_snapshot(commenter: Commenter) -> Author:
    return Author(*_read_fields(commenter))
