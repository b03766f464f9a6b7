import msgspec

from comments.schemas import present_in_private
from live.schemas import to_feed_comment
from posting.authors import AUTHOR_COLUMNS, AUTHOR_FIELDS, AuthoredModel, take_snapshot
from transfer import tables
from transfer.readers.records import SourceComment


def test_the_columns_the_export_and_the_importer_have_every_field():
    assert tuple(field.attname for field in AuthoredModel._meta.fields) == AUTHOR_COLUMNS
    for table in (tables.COMMENT, tables.LIVE_COMMENT):
        assert set(AUTHOR_COLUMNS) <= {field.attname for field in table.fields}
    assert set(AUTHOR_FIELDS) - {"id"} <= set(SourceComment.__struct_fields__)


def test_both_wire_formats_carry_the_snapshot(news, ana, write):
    snapshot = take_snapshot(ana.commenter)
    nested, live = (write(news, "Hi", each, by=ana).row() for each in ("nested", "live"))

    assert present_in_private(nested).author == snapshot
    shown = msgspec.to_builtins(to_feed_comment(live).show())
    assert tuple(shown.values())[: len(AUTHOR_FIELDS)] == msgspec.structs.astuple(snapshot)
