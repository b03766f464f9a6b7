"""Holding a row's lock from another connection, as a long merge or import does."""

from contextlib import contextmanager

from core.db.sql import execute
from launcher.database import connect


@contextmanager
def locked(*rows):
    with connect() as other, other.transaction():
        for row in rows:
            other.execute(f"SELECT FROM {row._meta.db_table} WHERE id = %s FOR UPDATE", [row.pk])
        yield


def count_waiters():
    sql = "SELECT count(*) FROM pg_stat_activity WHERE wait_event IN ('transactionid', 'tuple')"
    if execute("SELECT FROM pg_extension WHERE extname = 'citus'", []):
        sql = sql.replace("pg_stat_activity", "citus_stat_activity")
    return execute(sql, [])[0][0]
