"""Reading threads: cached beside nginx and Remark42, uncached beside Isso, wide and deep."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlencode

import httpx
import psutil

from benchmarks import peers, wrk
from benchmarks.disqus import page_url, write_disqus
from benchmarks.fanout.show import send_at
from benchmarks.harness import LOAD_CORE, SERVER_CORE, Product, cpu_seconds, pin, product
from benchmarks.report import Result, report

SORTS = {"top": "upvotes", "new": "newest", "old": "oldest"}
COLD_PAGES = 2000

client = httpx.Client(headers=wrk.BROWSER, trust_env=False, timeout=120)


def screen_path(page: str, sort: str = "top") -> str:
    return f"/comments?{urlencode({'site': 'news.org', 'page': page, 'sort': sort})}"


def rate(url: str, path: str, server: list[psutil.Process]) -> float:
    """The best of three short runs, with the server on one core."""
    pin(server, SERVER_CORE)
    runs = [wrk.load(url, [wrk.request(path)], seconds=4, connections=64) for _ in range(3)]
    pin(server, SERVER_CORE, LOAD_CORE)
    return max(run.rate for run in runs)


def median_ms(url: str, before: Callable[[], None] = lambda: None) -> float:
    times = []
    for _ in range(25):
        before()
        time.sleep(0.02)
        times.append(client.get(url).raise_for_status().elapsed.total_seconds())
    return 1000 * statistics.median(times)


def cached(hub: Product, export: Path, remark42: Path | None) -> Iterator[Result]:
    path = screen_path(page_url(1))
    with client.stream("GET", hub.url + path) as response:
        same_bytes = b"".join(response.iter_raw())
    assert client.get(hub.url + path).json()["count"] == 50
    ours = rate(hub.url, path, hub.web)
    yield Result("Cached 50-comment page, one core", ours, "a second")
    with peers.nginx("") as nginx:
        (nginx.folder / "page").write_bytes(same_bytes)
        theirs = rate(nginx.url, "/page", [nginx.process])
    yield Result("  nginx, the same bytes", theirs, "a second")
    yield Result("  against nginx", ours / theirs, "×", at_least=0.22)
    if remark42:
        path = f"/api/v1/find?{urlencode({'site': 'remark', 'url': page_url(1), 'format': 'tree'})}"
        with peers.remark42(remark42, export) as peer:
            assert client.get(peer.url + path).json()["info"]["count"] == 50
            theirs = rate(peer.url, path, [peer.process])
        yield Result("  Remark42", theirs, "a second")
        yield Result("  against Remark42", ours / theirs, "×", at_least=3)


def uncached(hub: Product) -> Iterator[Result]:
    from benchmarks import seed

    known = [f"https://news.org/cold/{number}" for number in range(COLD_PAGES)]
    unknown = [f"https://news.org/none/{number}" for number in range(5 * COLD_PAGES)]
    seed.add_pages([("news.org", url, 50) for url in known])
    seed.settle()
    for work, urls, most in (
        ("Uncached 50-comment page", known, 2),
        ("Unknown page", unknown, 0.5),
    ):
        requests = [wrk.request(screen_path(url)) for url in urls]
        before = cpu_seconds(hub.web + hub.postgres)
        send_at(hub.port, requests, rate=100_000, connections=4)
        used = cpu_seconds(hub.web + hub.postgres) - before
        yield Result(f"{work}, with PostgreSQL", 1000 * used / len(urls), "ms of CPU", at_most=most)


def wide(hub: Product, export: Path) -> Iterator[Result]:
    from benchmarks import seed
    from comments.access import find_page_id
    from comments.keys import normalise_key

    small = find_page_id("news.org", normalise_key(page_url(2))) or ""
    [large] = seed.add_pages([("news.org", "large", 200_000)])
    seed.settle()
    with peers.isso(export) as isso:
        for sort, isso_sort in SORTS.items():
            query = {"uri": "/articles/2", "limit": 30, "nested_limit": 3, "sort": isso_sort}
            assert client.get(f"{isso.url}/?{urlencode(query)}").json()["replies"]
            theirs = median_ms(f"{isso.url}/?{urlencode(query)}")
            ours = median_ms(hub.url + screen_path(page_url(2), sort), lambda: seed.touch(small))
            tenfold = median_ms(hub.url + screen_path("large", sort), lambda: seed.touch(large))
            yield Result(f"Uncached first screen of 20,000, {sort}", ours, "ms")
            yield Result(f"  against Isso ({theirs:.0f} ms)", theirs / ours, "×", at_least=5)
            yield Result("  of 200,000, against 20,000", tenfold / ours, "×", at_most=2)


def deep(hub: Product) -> Iterator[Result]:
    from benchmarks import seed
    from comments.ids import join_id

    [chain] = seed.add_pages([("news.org", "chain", 10_000)], as_chain=True)
    seed.settle()
    shallow, far = (
        median_ms(f"{hub.url}/comments/{join_id(chain, depth)}/thread", lambda: seed.touch(chain))
        for depth in (5, 5000)
    )
    yield Result("Continue this thread, at depth 5", shallow, "ms")
    yield Result("  at depth 5,000, against 5", far / shallow, "×", at_most=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--remark42", type=Path, help="its binary, with the rate limit lifted")
    remark42 = parser.parse_args().remark42
    with tempfile.NamedTemporaryFile(suffix=".xml") as file, product() as hub:
        export = Path(file.name)
        write_disqus(export, [50, 20_000])
        hub.command("create_site", "news.org")
        hub.command("import_comments", "news.org", file.name)
        report([*cached(hub, export, remark42), *uncached(hub), *wide(hub, export), *deep(hub)])


if __name__ == "__main__":
    main()
