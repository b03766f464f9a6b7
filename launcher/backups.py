"""A backup is one zip file: a PostgreSQL dump and, if Hubbub generated it, the secret key."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from psycopg import sql
from psycopg.conninfo import make_conninfo
from psycopg.errors import LockNotAvailable

from core.db.citus import is_citus
from core.refusals import BadInput, Unavailable
from launcher.binaries import get_program
from launcher.database import connect
from launcher.folder import DataFolder

DUMP = "database.dump"
KEY = "secret_key"
# Hubbub needs no extension. Naming the built-in one leaves out the rest, such as Citus.
DUMP_FLAGS = ("--format=custom", "--extension=plpgsql")
PAUSE_ATTEMPTS = 20


def write_backup(file: Path, folder: DataFolder, *, pause_writes: bool) -> None:
    """Take a consistent snapshot while Hubbub runs. The file appears only when it is whole."""
    if not connection.introspection.table_names():
        raise BadInput("no_data", "The database is empty. Check HUBBUB_DATA_DIR and DATABASE_URL.")
    if is_citus() and not pause_writes:
        raise BadInput(
            "no_snapshot",
            "Citus has no snapshot across its nodes. Add --pause-writes to make writes wait for"
            " the dump, or back up each node with citus_create_restore_point.",
        )
    with tempfile.TemporaryDirectory(dir=file.parent) as drafts:
        draft = Path(drafts, "backup")
        with zipfile.ZipFile(draft, "w") as archive:
            with (
                writes_paused() if pause_writes else nullcontext(),
                run("pg_dump", *DUMP_FLAGS, stdout=subprocess.PIPE) as dump,
                archive.open(DUMP, "w", force_zip64=True) as member,
            ):
                shutil.copyfileobj(dump.stdout, member)
            if folder.read(KEY) == settings.SECRET_KEY:
                archive.writestr(KEY, settings.SECRET_KEY)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(file)


def restore_backup(file: Path, folder: DataFolder) -> None:
    """Fill an empty database in one transaction, so that a failure leaves it empty."""
    if connection.introspection.table_names():
        raise BadInput(
            "not_empty",
            "The database is in use. Restore into an empty HUBBUB_DATA_DIR or an empty database.",
        )
    try:
        with zipfile.ZipFile(file) as archive:
            if DUMP not in archive.namelist() or archive.testzip():
                raise zipfile.BadZipFile
            flags = ["--single-transaction", "--no-owner", "--no-privileges"]
            with (
                run("pg_restore", *flags, stdin=subprocess.PIPE, bufsize=0) as restore,
                archive.open(DUMP) as member,
                suppress(BrokenPipeError),  # It has failed, and `run` reports why.
            ):
                shutil.copyfileobj(member, restore.stdin)
            if KEY in archive.namelist():
                folder.write(KEY, archive.read(KEY).decode())
    except zipfile.BadZipFile as error:
        raise BadInput("bad_backup", f"{file} is damaged, or not a Hubbub backup.") from error
    with connect() as direct:
        direct.execute("ANALYZE")  # A dump brings no statistics, and the planner needs them.


@contextmanager
def writes_paused() -> Iterator[None]:
    """Reads go on. Citus takes the locks on its workers too."""
    tables = sql.SQL(", ").join(map(sql.Identifier, connection.introspection.table_names()))
    with connect() as direct:
        for _ in range(PAUSE_ATTEMPTS):
            with suppress(LockNotAvailable), direct.transaction():
                # Writers take their tables in any order, so we step back before one deadlocks.
                direct.execute("SET LOCAL citus.propagate_set_commands = 'local'")
                direct.execute("SET LOCAL lock_timeout = '500ms'")
                direct.execute(sql.SQL("LOCK {} IN SHARE MODE").format(tables))
                yield
                return
    raise Unavailable("busy", "A long write, such as an import, is under way. Try again after it.")


@contextmanager
def run(program: str, *arguments: str, **options: Any) -> Iterator[Any]:
    """Run one of PostgreSQL's tools, of the server's own version, on our database."""
    with connect() as direct:
        tool = get_program(program, direct.info.server_version // 10_000)
        # Only what was configured: an older tool does not know our own libpq's defaults.
        chosen = connection.get_connection_params()
        where = {key: value for key, value in direct.info.get_parameters().items() if key in chosen}
        command = [tool, f"--dbname={make_conninfo(**where)}", *arguments]
        environment = {**os.environ, "PGPASSWORD": direct.info.password}  # Kept out of `ps`.
    with tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(command, env=environment, stderr=errors, **options) as process:
            yield process
        if process.returncode:
            errors.seek(0)
            raise BadInput("tool_failed", errors.readline().strip() or f"{program} was stopped.")
