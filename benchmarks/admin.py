"""Every admin page on a large install, for the operator and for the biggest site's staff.

python -m benchmarks.admin [--sites 50000] [--comments 1000000]
"""

import argparse
import statistics
from collections.abc import Iterator

import httpx

from benchmarks.harness import product
from benchmarks.report import Result, report

TARGET_MS = 300
RUNS = 5
MAX_OPTIONS = 100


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
            with httpx.Client(
                base_url=hub.url, cookies=sign_in(kind), trust_env=False, timeout=60
            ) as client:
                report(summarise(kind, dict(time_pages(client, urls)), each=options.each))


def time_pages(client: httpx.Client, urls: list[str]) -> Iterator[tuple[str, float]]:
    """The median time of each page that this account may open, in milliseconds."""
    for url in urls:
        response = client.get(url)
        if response.status_code in {302, 403, 404, 405}:
            continue
        if response.raise_for_status().text.count("<option") > MAX_OPTIONS:
            raise SystemExit(f"{url} has a drop-down that grows with the install.")
        times = [client.get(url).elapsed.total_seconds() * 1000 for _ in range(RUNS)]
        yield url, statistics.median(times)


def summarise(kind: str, times: dict[str, float], *, each: bool) -> Iterator[Result]:
    middle = statistics.median(times.values())
    yield Result(f"Admin, {kind}: the median of {len(times)} pages", middle, "ms")
    for url in sorted(times, key=times.__getitem__, reverse=True)[: None if each else 1]:
        yield Result(f"Admin, {kind}: {url}", times[url], "ms", at_most=TARGET_MS)


if __name__ == "__main__":
    main()
