"""Importing a Disqus file: beside Isso, and at a million comments.

Times are of the whole command, from its start, as its user waits for it.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from benchmarks.disqus import write_disqus
from benchmarks.harness import ROOT, Product, cpu_seconds, product
from benchmarks.peers import isso_command
from benchmarks.report import Result, report

BESIDE_ISSO = (50, 500, 20_000)


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes


def run(command: Sequence[str]) -> Run:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output, subprocess.Popen(command, stdout=output) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise SystemExit(f"{' '.join(command)} failed.")
        output.seek(0)
        return Run(
            seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output.read()
        )


def manage(*arguments: str) -> Run:
    return run([sys.executable, str(ROOT / "manage.py"), *arguments, "--json"])


def import_new(hub: Product, site: str, file: Path, comments: int) -> Run:
    """Its CPU time includes PostgreSQL's."""
    hub.command("create_site", site, "--origin", "https://news.org")
    before = cpu_seconds(hub.postgres)
    imported = manage("import_comments", site, str(file))
    check_count(json.loads(imported.output)["visible"], comments)
    return imported._replace(cpu_seconds=imported.cpu_seconds + cpu_seconds(hub.postgres) - before)


def check_count(found: int, expected: int) -> None:
    if found != expected:
        raise SystemExit(f"{found:,} of {expected:,} comments were imported.")


def beside_isso(hub: Product, folder: Path) -> Iterator[Result]:
    file, total = folder / "isso.xml", sum(BESIDE_ISSO)
    write_disqus(file, BESIDE_ISSO)
    ours = import_new(hub, "beside-isso", file, total)
    # Without --empty-id, Isso takes every thread's id for empty and imports nothing.
    theirs = run([*isso_command(folder), "import", "-t", "disqus", "--empty-id", str(file)])
    with closing(sqlite3.connect(folder / "isso.db")) as database:
        check_count(database.execute("SELECT count(*) FROM comments").fetchone()[0], total)
    yield Result(f"Import {total:,} comments: Isso", theirs.seconds, "s")
    yield Result(f"Import {total:,} comments: Hubbub", ours.seconds, "s")
    yield Result("Import: Hubbub's speed", theirs.seconds / ours.seconds, "× Isso", at_least=10)
    yield Result("Import: Isso's CPU", theirs.cpu_seconds / ours.cpu_seconds, "× Hubbub's")


def at_scale(hub: Product, folder: Path, total: int) -> Iterator[Result]:
    """A tenth of the comments are on one page, and the rest on pages of 30."""
    each = {}
    for size in (total // 10, total):
        file, sizes = folder / "large.xml", [size // 10, *[30] * (size * 9 // 300)]
        write_disqus(file, sizes)
        imported = import_new(hub, f"site-{size}", file, sum(sizes))
        each[size] = imported.cpu_seconds / size
        yield Result(f"Import {size:,} comments", imported.seconds, "s")
        yield Result(f"Import {size:,} comments: CPU", imported.cpu_seconds, "s")
    yield Result(f"Import {total:,}: peak memory", imported.megabytes, "MB", at_most=500)
    growth = each[total] / each[total // 10]
    yield Result("Import: CPU per comment at ten times the size", growth, "×", at_most=1.5)
    exported = manage("export_comments", f"site-{total}", str(folder / "export.jsonl.gz"))
    yield Result(f"Export {total:,} comments", exported.seconds, "s")
    yield Result(f"Export {total:,}: peak memory", exported.megabytes, "MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--comments", type=int, default=1_000_000, help="0 skips the large import")
    parser.add_argument("--no-isso", action="store_true")
    options = parser.parse_args()
    results: list[Result] = []
    with product() as hub, tempfile.TemporaryDirectory() as folder:
        if not options.no_isso:
            results += beside_isso(hub, Path(folder))
        if options.comments:
            results += at_scale(hub, Path(folder), options.comments)
    report(results)


if __name__ == "__main__":
    main()
