from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from core import commands
from core.db.citus import is_citus
from launcher.backups import restore_backup
from launcher.folder import DataFolder


class Command(commands.Command):
    help = "Read a file from `backup` into an empty data folder or database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *_: Any, file: Path, **__: Any) -> None:
        try:
            restore_backup(file, DataFolder.from_environment())
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        first = "Run `hubbub distribute`, then start" if is_citus() else "Start"
        self.stdout.write(f"Restored {file}. {first} Hubbub with `hubbub up`.")
