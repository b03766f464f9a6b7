"""Everything else, on a small or a large install: admin pages, other routes, and commands.

python -m benchmarks.survey [--sites 50000] [--comments 1000000]
"""

import argparse
import statistics
import time
from collections.abc import Iterator

import httpx

from benchmarks.harness import Product, product
from benchmarks.report import Result, report

ADMIN_TARGET_MS = 300
RUNS = 3
MAX_OPTIONS = 100


def time_admin(hub: Product, kind: str) -> dict[str, float]:
    """The median milliseconds of each page that this kind of account may open."""
    from benchmarks.admin_pages import list_pages, sign_in

    timings = {}
    cookies = sign_in(kind)
    with httpx.Client(base_url=hub.url, cookies=cookies, trust_env=False, timeout=60) as client:
        for url in list_pages():
            response = client.get(url)
            if response.status_code in {302, 403, 404, 405}:
                continue
            if response.raise_for_status().text.count("<option") > MAX_OPTIONS:
                raise SystemExit(f"{url} has a drop-down that grows with the install.")
            seconds = [client.get(url).elapsed.total_seconds() for _ in range(RUNS)]
            timings[f"{url} ({kind})"] = 1000 * statistics.median(seconds)
    return timings


def time_commands(hub: Product) -> Iterator[Result]:
    from benchmarks.admin_data import BIGGEST

    for command in (
        ("create_site", "another.example"),
        ("export_comments", BIGGEST, f"{hub.folder}/export.jsonl"),
        ("import_comments", "another.example", f"{hub.folder}/export.jsonl"),
        ("backup", f"{hub.folder}/backup"),
    ):
        began = time.monotonic()
        hub.command(*command)
        yield Result(f"  command {command[0]}", time.monotonic() - began, "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=50_000)
    parser.add_argument("--comments", type=int, default=1_000_000)
    parser.add_argument("--slowest", type=int, default=10, help="how many to list")
    options = parser.parse_args()
    with product() as hub:
        from benchmarks.admin_data import Install
        from benchmarks.routes import time_routes

        Install(options.sites, options.comments).build()
        pages: dict[str, float] = {}
        for kind in ("operator", "owner", "moderator"):
            pages |= time_admin(hub, kind)
        routes = time_routes(hub.url)
        slowest = sorted((pages | routes).items(), key=lambda timing: -timing[1])
        size = f"{options.sites:,} sites, {options.comments:,} comments"
        report(
            [
                Result(
                    f"{size}: slowest admin page",
                    max(pages.values()),
                    "ms",
                    at_most=ADMIN_TARGET_MS,
                ),
                Result(f"  median of {len(pages)} pages", statistics.median(pages.values()), "ms"),
                Result(
                    f"  median of {len(routes)} routes", statistics.median(routes.values()), "ms"
                ),
                *(Result(f"  {name}", ms, "ms") for name, ms in slowest[: options.slowest]),
                *time_commands(hub),
            ]
        )


if __name__ == "__main__":
    main()
