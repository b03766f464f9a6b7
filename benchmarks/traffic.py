"""Real traffic: 100,000 pages on 50,000 sites, Zipf popularity, one write per 100 loads.

The page of rank r has 1,000 / √r comments, but past the first thousand every other one has none.
"""

import os
from urllib.parse import urlencode

from benchmarks import wrk
from benchmarks.harness import memory_bytes, product
from benchmarks.report import Result, report
from benchmarks.writes import post_request

SITES, PAGES = 50_000, 100_000
SECONDS = 20
CONNECTIONS = 32


def make_page(rank: int) -> tuple[str, str, int]:
    site = f"site{(rank - 1) // 2}.example"
    size = int(1000 / rank**0.5) if rank <= 1000 or rank % 2 else 0
    return site, f"https://{site}/2027/01/article-{rank}", size


def make_requests(pages: list[tuple[str, str, int]], count: int) -> list[bytes]:
    from benchmarks import seed

    visits = seed.rng.choices(pages, [1 / rank for rank in range(1, PAGES + 1)], k=count)
    requests = [
        wrk.request(f"/comments?{urlencode({'site': site, 'page': url})}", origin=f"https://{site}")
        for site, url, _ in visits
    ]
    tokens = seed.add_people(site for site, _, _ in visits[::101])
    requests[::101] = [
        post_request(token, site, url, seed.sentence())
        for token, (site, url, _) in zip(tokens, visits[::101], strict=True)
    ]
    return requests


def main() -> None:
    with product(workers=os.cpu_count() or 1) as hub:
        from benchmarks import seed

        pages = [make_page(rank) for rank in range(1, PAGES + 1)]
        seed.add_sites({site for site, _, _ in pages})
        seed.add_pages([page for page in pages if page[2]])
        runs = [make_requests(pages, 15_000 * SECONDS) for _ in range(3)]
        seed.settle()
        loads, sizes = [], []
        for requests in runs:  # The first fills the caches.
            loads.append(wrk.load(hub.url, requests, seconds=SECONDS, connections=CONNECTIONS))
            sizes.append(memory_bytes(hub.web) / len(hub.web) / 1e6)
        report(
            [
                Result("Real traffic, from cold", loads[0].rate * 100 / 101, "loads a second"),
                Result("  warm", loads[-1].rate * 100 / 101, "loads a second", at_least=5000),
                Result("  p99", loads[-1].p99_ms, "ms", at_most=50),
                Result(f"  a web worker after {2 * SECONDS} s", sizes[1], "MB"),
                Result(f"  a web worker after {3 * SECONDS} s", sizes[2], "MB"),
            ]
        )


if __name__ == "__main__":
    main()
