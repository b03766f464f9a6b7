"""Run every benchmark in turn, then print one table with a bar for each target."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from benchmarks.harness import ROOT
from benchmarks.report import COLLECT_VARIABLE, Result, table

RUNS = {
    "reads": ["reads"],
    "traffic": ["traffic"],
    "writes": ["writes"],
    "fanout": ["fanout"],
    "audience": ["fanout", "--viewers=50000", "--workers=4"],
    "crowd": ["fanout", "--viewers=100000", "--workers=6"],
    "neighbours": ["neighbours"],
    "chat": ["chat"],
    "imports": ["imports"],
    "survey": ["survey"],
    "small_survey": ["survey", "--sites=50", "--comments=5000", "--slowest=3"],
    "widget_size": ["widget_size"],
    "spam": ["spam"],
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these: {', '.join(RUNS)}")
    parser.add_argument("--remark42", type=Path, help="its binary, with the rate limit lifted")
    options = parser.parse_args()
    if unknown := set(options.names) - set(RUNS):
        parser.error(f"there is no benchmark named {', '.join(unknown)}")

    failed = []
    with tempfile.NamedTemporaryFile() as collected:
        for name in options.names or RUNS:
            module, *flags = RUNS[name]
            if name == "reads" and options.remark42:
                flags.append(f"--remark42={options.remark42.resolve()}")
            print(f"Running {name}", file=sys.stderr)
            # Each in a process of its own, since each sets Django up on its own data.
            command = [sys.executable, "-m", f"benchmarks.{module}", *flags]
            environment = {**os.environ, COLLECT_VARIABLE: collected.name}
            if subprocess.run(command, cwd=ROOT, env=environment, check=False).returncode:
                failed.append(name)
        if results := msgspec.json.Decoder(Result).decode_lines(collected.read()):
            print(table(results))
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
