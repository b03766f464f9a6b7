"""Hubbub's own export. Anyone can write one, so each field is checked as its model would."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal

import msgspec
from django.core.exceptions import ValidationError
from django.core.validators import (
    BaseValidator,
    MaxLengthValidator,
    MaxValueValidator,
    MinValueValidator,
)
from django.db import models

from core.refusals import BadInput
from core.text import clean_text
from posting.authors import PROFILE_FIELDS
from sites.names import tidy_name
from sites.origins import clean_origins
from transfer import tables
from transfer.readers.files import Source, cut_short
from transfer.readers.jsonstream import read_lines, shape
from transfer.readers.records import (
    ExportLine,
    Record,
    SourceComment,
    SourcePage,
    is_storable,
    stamp,
)

_TABLES = {table.kind: table for table in tables.TABLES}
_LIMITS = {MinValueValidator: "ge", MaxValueValidator: "le", MaxLengthValidator: "max_length"}
_SAME_IN_COMMENT = ("page", "created", "state", "reason", "text", "score", "pinned", "edited")
_Text = Annotated[str, msgspec.Meta(pattern=r"\A[^\x00]*\Z")]


def read(source: Source) -> Iterator[Record]:
    lines = read_lines(source)
    _, header = next(lines)
    if header.get("hubbub") != tables.VERSION:
        raise BadInput(
            "unknown_format",
            f"The export is of version {header.get('hubbub')!r:.20}, and this Hubbub reads"
            f" version {tables.VERSION}. Upgrade it.",
        )
    for count, (where, line) in enumerate(lines):
        if line.get("type") == "end":
            if line.get("lines") != count or next(lines, None):
                raise BadInput("bad_record", f"The end mark at {where} does not match the lines.")
            return
        yield _read_line(line, where)
    raise cut_short(": its end mark is missing")


def _read_line(line: dict[str, Any], where: str) -> Record:
    if (table := _TABLES.get(str(line.get("type")))) is None:
        raise BadInput("bad_record", f"The record at {where} is of no known type.")
    fields = msgspec.structs.asdict(shape(line, _describe(table.kind), where))
    try:
        _tidy(table, fields)
    except (ValidationError, BadInput) as error:
        cause = error.messages[0] if isinstance(error, ValidationError) else error.detail
        raise BadInput("bad_record", f"The record at {where} is not valid: {cause}") from error
    if table is tables.PAGE:
        return SourcePage(key=fields["id"], **fields)
    return _read_comment(fields) if table is tables.COMMENT else ExportLine(table.kind, fields)


def _read_comment(fields: dict[str, Any]) -> SourceComment:
    return SourceComment(
        key=fields["id"],
        source_id=fields["source_id"] or stamp("hubbub", fields["id"], fields["created"]),
        parent=fields["parent"] or "",
        author=fields["author"] or "",
        body=fields["html"],
        **{name: fields[f"author_{name}"] for name in PROFILE_FIELDS},
        **{name: fields[name] for name in _SAME_IN_COMMENT},
    )


def _tidy(table: tables.Table, fields: dict[str, Any]) -> None:
    """What a field's type cannot say."""
    for name, value in fields.items():
        if isinstance(value, datetime) and not is_storable(value):
            raise ValidationError(f"`{name}` is out of range.")
    if "author_name" in fields:
        fields["author_name"] = tidy_name(fields["author_name"])
    if table is tables.LIVE_COMMENT:
        fields["text"] = clean_text(fields["text"])
    elif table is tables.COMMENTER:
        fields["name"] = tidy_name(fields["name"])
    elif table is tables.SITE:
        fields["origins"] = clean_origins(" ".join(fields["origins"]))
    elif table is tables.VIDEO:
        [url] = (field for field in table.fields if field.name == "media_url")
        url.run_validators(fields["media_url"])
    elif table is tables.VOTE and fields["value"] not in {1, -1}:
        raise ValidationError("A vote is 1 or -1.")


@cache
def _describe(kind: str) -> type[msgspec.Struct]:
    fields = [_describe_field(field) for field in _TABLES[kind].fields]
    if kind == tables.PAGE.kind:
        fields.append(("keys", Annotated[list[_Text], msgspec.Meta(max_length=10_000)]))
    return msgspec.defstruct(kind, fields, kw_only=True)


def _describe_field(field: "models.Field[Any, Any]") -> Any:
    """Its name and type, and its default if a line may leave it out."""
    kind = _describe_type(getattr(field, "target_field", field))
    if field.null:
        return field.name, kind | None, None
    if not field.primary_key and (field.has_default() or field.blank):
        return field.name, kind, msgspec.field(default_factory=field.get_default)
    return field.name, kind


def _describe_type(field: "models.Field[Any, Any]") -> Any:
    limits: dict[str, Any] = {}
    for validator in field.validators:
        if isinstance(validator, BaseValidator) and (name := _LIMITS.get(type(validator))):
            limits.setdefault(name, validator.limit_value)
    if field.choices:
        return Literal[(*dict(field.flatchoices), *([""] if field.blank else []))]
    if field.primary_key and field.name == "id":
        return Annotated[str, msgspec.Meta(pattern=rf"\A[0-9a-v]{{{field.max_length}}}\Z")]
    match field:
        case models.BooleanField():
            return bool
        case models.DateTimeField():
            return Annotated[datetime, msgspec.Meta(tz=True)]
        case models.IntegerField():
            return Annotated[int, msgspec.Meta(**limits)]
        case models.CharField() | models.TextField():
            return Annotated[_Text, msgspec.Meta(**limits)]
        case _:
            return Annotated[list[_Text], msgspec.Meta(max_length=10_000)]
