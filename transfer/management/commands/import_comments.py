import gc
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec
from tqdm import tqdm

from core import commands
from core.refusals import BadInput
from sites.access import get_site
from transfer.importing.importer import import_file
from transfer.importing.prefixes import parse_pairs


class Command(commands.Command):
    help = "Import an export of Disqus, WordPress, Isso, Remark42, Commento, Comentario or Hubbub."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("site")
        parser.add_argument("file", type=Path, help="plain, gzipped or zipped")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            nargs=2,
            metavar=("OLD", "NEW"),
            help="replace a URL prefix, such as http://localhost:4000 with https://news.org",
        )
        parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *_: Any, **options: Any) -> None:
        gc.freeze()  # Or the collector walks all of Django again and again, and once more at exit.
        site = get_site(options["site"])
        prefixes = parse_pairs("\n".join(map(" ".join, options["map"])))
        layout = "{desc} {bar} {n}%"
        try:
            with (
                options["file"].open("rb") as file,
                tqdm(total=100, bar_format=layout, disable=None, leave=False) as bar,
            ):

                def show_progress(stage: str, percent: int) -> None:
                    bar.n = percent
                    bar.set_description_str(stage)

                report = import_file(
                    site=site,
                    file=file,
                    prefixes=prefixes,
                    dry_run=options["dry_run"],
                    progress=show_progress,
                )
        except OSError as error:
            raise BadInput(
                "bad_file", f"Cannot import {options['file']}: {error.strerror or error}"
            ) from error
        if options["json"]:
            self.stdout.write(msgspec.json.encode(report).decode())
        else:
            self.stdout.write("\n".join(report.describe()))
