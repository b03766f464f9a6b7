"""Every admin page on a large install, for the operator and for the biggest site's staff.

python -m benchmarks.admin [--sites 50000] [--comments 1000000]
"""

import argparse
import statistics
from collections.abc import Iterator
from typing import NamedTuple

import httpx

from benchmarks.harness import Product, cpu_seconds, product
from benchmarks.report import Result, report

TARGET_MS = 300
RUNS = 5
MAX_OPTIONS = 100


class Timing(NamedTuple):
    """The median time to the last byte, and the mean CPU time of the web worker and PostgreSQL."""

    ms: float
    cpu_ms: float
    url: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=50_000)
    parser.add_argument("--comments", type=int, default=1_000_000)
    parser.add_argument("--each", action="store_true", help="list every page, not the slowest")
    options = parser.parse_args()
    with product() as hub:
        from benchmarks.admin_data import Install  # noqa: PLC0415
        from benchmarks.admin_pages import list_pages, sign_in  # noqa: PLC0415

        Install(options.sites, options.comments).build()
        urls = list_pages()
        for kind in ("operator", "owner", "moderator"):
            with httpx.Client(base_url=hub.url, cookies=sign_in(kind), trust_env=False) as client:
                timings = list(time_pages(hub, client, urls))
            report(summarise(kind, timings, each=options.each))


def time_pages(hub: Product, client: httpx.Client, urls: list[str]) -> Iterator[Timing]:
    """Each page that this account may open."""
    for url in urls:
        response = client.get(url, timeout=60)
        if response.status_code in {302, 403, 404, 405}:
            continue
        if response.raise_for_status().text.count("<option") > MAX_OPTIONS:
            raise SystemExit(f"{url} has a drop-down that grows with the install.")
        before = cpu_seconds(hub.web + hub.postgres)
        times = [client.get(url, timeout=60).elapsed.total_seconds() for _ in range(RUNS)]
        cpu = (cpu_seconds(hub.web + hub.postgres) - before) / RUNS
        yield Timing(statistics.median(times) * 1000, cpu * 1000, url)


def summarise(kind: str, timings: list[Timing], *, each: bool) -> Iterator[Result]:
    middle = statistics.median(timing.ms for timing in timings)
    yield Result(f"Admin, {kind}: the median of {len(timings)} pages", middle, "ms")
    for timing in sorted(timings, reverse=True)[: None if each else 1]:
        yield Result(f"Admin, {kind}: {timing.url}", timing.ms, "ms", at_most=TARGET_MS)
    costliest = max(timings, key=lambda timing: timing.cpu_ms)
    yield Result(f"Admin, {kind}: {costliest.url}", costliest.cpu_ms, "ms of CPU")


if __name__ == "__main__":
    main()
