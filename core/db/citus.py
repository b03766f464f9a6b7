"""Spreading the tables over a Citus cluster. Each model's `split_by` says how."""

from collections.abc import Iterator

from django.apps import apps
from django.db import connection

from core.refusals import BadInput

# Small, and joined by queries on every shard.
REFERENCE_TABLES = ("sites_site",)


def is_citus() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_extension WHERE extname = 'citus'")
        return bool(cursor.rowcount)


def get_splits() -> dict[str, str]:
    """The column that each large table is split by."""
    models = [model for model in apps.get_models() if not model._meta.proxy]
    return {m._meta.db_table: m.split_by for m in models if hasattr(m, "split_by")}


def distribute() -> Iterator[str]:
    """Distribute each table that is not yet, and say so. It can be run again after a failure."""
    if not is_citus():
        raise BadInput(
            "no_citus",
            "This database has no Citus. Run CREATE EXTENSION citus on the coordinator and on each"
            " worker, then add the workers with citus_add_node.",
        )
    with connection.cursor() as cursor:
        cursor.execute("SELECT logicalrelid::text FROM pg_dist_partition")
        done = {table for (table,) in cursor.fetchall()}
        for table in REFERENCE_TABLES:
            if table not in done:
                cursor.execute("SELECT create_reference_table(%s)", [table])
                yield f"{table}: copied to every node"
        for table, column in get_splits().items():
            if table not in done:
                cursor.execute("SELECT create_distributed_table(%s, %s)", [table, column])
                yield f"{table}: split by {column}"
            # The coordinator keeps its own copy of the rows, which later migrations trip over.
            cursor.execute("SELECT truncate_local_data_after_distributing_table(%s)", [table])
