"""Whether the database is fit for use, and bringing its tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from launcher.console import StartError, say

OLDEST_VERSION = 15
SET_UP_LOCK = 0x687562  # Any number that all nodes agree on.


def connect() -> psycopg.Connection[Any]:
    """A connection outside the pool, which would hide why an attempt failed."""
    return psycopg.connect(**connection.get_connection_params(), autocommit=True)


def check_database() -> None:
    try:
        with connect() as direct:
            version = direct.info.server_version // 10_000
            encoding = direct.info.parameter_status("server_encoding")
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]
        raise StartError(f"Cannot reach PostgreSQL ({cause}). Check DATABASE_URL.") from error
    if version < OLDEST_VERSION:
        raise StartError(f"PostgreSQL {version} is too old. Upgrade it to {OLDEST_VERSION}.")
    if encoding != "UTF8":
        raise StartError(f"The database is in {encoding}. Make one with `createdb -E UTF8`.")


def migrate() -> None:
    with taking_turns():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            say("Applying migrations")
            call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def taking_turns() -> Iterator[None]:
    """Nodes and commands that start together go through the block one at a time."""
    with connect() as turn:
        turn.execute("SELECT pg_advisory_lock(%s)", [SET_UP_LOCK])
        yield
