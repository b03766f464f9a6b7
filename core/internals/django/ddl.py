"""Statements for the schema editor, which has none for changing a primary key's columns."""

from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.backends.ddl_references import Statement, Table


def set_primary_key(editor: BaseDatabaseSchemaEditor, table: str, *columns: str) -> Statement:
    return Statement(
        "ALTER TABLE %(table)s DROP CONSTRAINT %(key)s;"
        " ALTER TABLE %(table)s ADD CONSTRAINT %(key)s PRIMARY KEY (%(columns)s)",
        table=Table(table, editor.quote_name),
        key=editor.quote_name(f"{table}_pkey"),
        columns=", ".join(map(editor.quote_name, columns)),
    )


def defer(editor: BaseDatabaseSchemaEditor, statement: Statement) -> None:
    """Run it at the end of the migration, when its table exists."""
    editor.deferred_sql.append(statement)
