from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from core import commands
from launcher.backups import write_backup
from launcher.folder import DataFolder


class Command(commands.Command):
    help = "Write every site's data, and the generated secret key, to one file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--pause-writes", action="store_true", help="make writes wait for it, as Citus needs"
        )

    def handle(self, *_: Any, file: Path, pause_writes: bool, **__: Any) -> None:
        try:
            write_backup(file, DataFolder.from_environment(), pause_writes=pause_writes)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {file} ({file.stat().st_size:,} bytes).")
