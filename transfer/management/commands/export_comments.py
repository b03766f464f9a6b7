from argparse import ArgumentParser
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import msgspec

from core import commands
from core.refusals import BadInput
from sites.access import get_site
from transfer.exporting import export_site
from transfer.importing.report import say_counts


class Command(commands.Command):
    help = "Write everything that a site owns to a file that import_comments reads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("site")
        parser.add_argument("file", type=Path, help="JSON lines; gzipped if the name ends in .gz")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        site, path = get_site(options["site"]), options["file"]
        if path.exists() and not path.is_file():
            raise BadInput("bad_file", f"Cannot write {path}: it is not a regular file.")
        try:
            # The last good export stays until this one is whole. Only its owner can read it.
            with NamedTemporaryFile(dir=path.parent, prefix=".hubbub-", delete=False) as file:
                draft = Path(file.name)
                try:
                    counts = export_site(site, file, compress=path.suffix.lower() == ".gz")
                    file.flush()
                    draft.replace(path)
                finally:
                    draft.unlink(missing_ok=True)
        except OSError as error:
            raise BadInput("bad_file", f"Cannot write {path}: {error.strerror}") from error
        if options["json"]:
            self.stdout.write(msgspec.json.encode(counts).decode())
        else:
            self.stdout.write(f"Wrote {path}: {say_counts(counts)}.")
