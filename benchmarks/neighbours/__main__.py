"""Time one site's posts, hearts and reads: when all is quiet, and during another's heavy work.

The target is no error, and a p99 within twice the quiet one.
"""

import argparse
import asyncio
import gc
import os
import sys
from collections.abc import Iterator, Mapping, Sequence

import uvloop
from msgspec.structs import replace

from benchmarks.harness import product
from benchmarks.neighbours.bystander import Bystander, Timings
from benchmarks.neighbours.tenant import Tenant
from benchmarks.neighbours.troubles import Ban, Flood, Merge, Trouble, WordList
from benchmarks.report import Result, report

TROUBLES = {"merge": Merge, "flood": Flood, "ban": Ban, "words": WordList}
WINDOW_SECONDS = 30
WARM_UP_SECONDS = 5
GIVE_UP_SECONDS = 180
SLOWDOWN = 2


async def measure(bystander: Bystander, troubles: Sequence[Trouble], seconds: int) -> list[Result]:
    async with bystander.working():
        await asyncio.sleep(WARM_UP_SECONDS)
    async with bystander.working() as quiet:
        await asyncio.sleep(seconds)
    results = list(describe("Quiet", quiet))
    for trouble in troubles:
        print(trouble.title, file=sys.stderr)
        async with bystander.working() as timings, asyncio.timeout(GIVE_UP_SECONDS):
            own, _ = await asyncio.gather(trouble.run(seconds), asyncio.sleep(seconds))
        results += describe(trouble.title, timings, quiet)
        results += (replace(result, work=f"  {result.work}") for result in own)
    return results


def describe(
    title: str, timings: Mapping[str, Timings], quiet: Mapping[str, Timings] | None = None
) -> Iterator[Result]:
    """The slowest is given too, since a short stall can fit above the p99 of a whole window."""
    samples = max(len(each.seconds) for each in timings.values())
    errors = sum(each.errors for each in timings.values())
    yield Result(f"{title}: bystander's errors", errors, f"in {samples:,} a kind", at_most=0)
    for kind, each in timings.items():
        notes = f"slowest {1000 * max(each.seconds):,.0f} ms, {each.errors} errors"
        most = 1000 * SLOWDOWN * quiet[kind].p99 if quiet else None
        yield Result(f"  {kind}, p99 ({notes})", 1000 * each.p99, "ms", at_most=most)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.neighbours", description=__doc__)
    parser.add_argument("--only", action="append", choices=TROUBLES)
    parser.add_argument("--seconds", type=int, default=WINDOW_SECONDS, help="the shortest window")
    options = parser.parse_args()
    with product(workers=os.cpu_count() or 1) as hub:
        from benchmarks import seed

        bystander = Bystander(Tenant(hub, "bystander.example"))
        names = options.only or TROUBLES
        troubles = [TROUBLES[name](Tenant(hub, f"{name}.example")) for name in names]
        seed.settle()
        gc.freeze()  # A collection in this process would be timed as the server's.
        report(uvloop.run(measure(bystander, troubles, options.seconds)))


if __name__ == "__main__":
    main()
