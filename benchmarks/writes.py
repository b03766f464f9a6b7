"""Posting nested comments, live comments and hearts, under a new site's rules."""

import json
import os
from collections.abc import Iterator, Sequence

import httpx

from benchmarks import wrk
from benchmarks.fanout.show import comment_request, make_video, send_at
from benchmarks.harness import SERVER_CORE, Product, pin, product, wait_until
from benchmarks.report import Result, report

SECONDS = 10
POSTS_PER_SECOND = 250
LIVE_POSTS_PER_SECOND = 2000
HEARTS_PER_SECOND = 12_345


def post_request(token: str, site: str, page: str, text: str, parent: str | None = None) -> bytes:
    body = {"site": site, "page": page, "text": text, "parent": parent}
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(hash(text))}
    return wrk.request("/comments", origin=f"https://{site}", body=body, headers=headers)


def nested(hub: Product, work: str, pages: int) -> Iterator[Result]:
    from benchmarks import seed
    from comments.ids import join_id
    from comments.models import Page

    urls = [f"https://news.org/{pages}/{number}" for number in range(pages)]
    ids = seed.add_pages([("news.org", url, 20) for url in urls])
    tokens = seed.add_people(["news.org"] * POSTS_PER_SECOND * SECONDS)
    seed.settle()

    def make_requests() -> list[bytes]:
        return [
            post_request(
                token,
                "news.org",
                urls[number % pages],
                f"{seed.sentence()} *{seed.sentence(8)}*",
                join_id(ids[number % pages], seed.rng.randint(1, 20)) if number % 2 else None,
            )
            for number, token in enumerate(tokens)
        ]

    yield Result(work, top_rate(hub, make_requests(), 8), "a second", at_least=POSTS_PER_SECOND)
    answers = send_at(hub.port, make_requests(), rate=POSTS_PER_SECOND, connections=32)
    delays = sorted(answer.answered - answer.due for answer in answers)
    yield Result("  p99 at 250 a second", 1000 * delays[len(delays) * 99 // 100], "ms", at_most=100)
    saved = sum(Page.objects.filter(id__in=ids).values_list("count", flat=True))
    assert saved == 20 * pages + 2 * len(tokens)


def live(hub: Product) -> Iterator[Result]:
    from benchmarks import seed
    from live.models import LiveComment

    video, tokens = make_video(), seed.add_people(["news.org"] * 10_000)
    seed.settle()
    requests = [
        comment_request(video, tokens[number % len(tokens)], seed.sentence(12), number)
        for number in range(LIVE_POSTS_PER_SECOND * SECONDS * 2)
    ]
    rate = top_rate(hub, requests, 256)
    assert LiveComment.objects.filter(video_id=video).count() == len(requests)
    yield Result("Live posts, one web core", rate, "a second", at_least=LIVE_POSTS_PER_SECOND)


def hearts(hub: Product) -> Iterator[Result]:
    video, taps = make_video(), HEARTS_PER_SECOND * SECONDS
    request = wrk.request(f"/videos/{video}/hearts", body={"count": 1})
    # Just under the limit for one address, which is all that the load has.
    rate = top_rate(hub, [request] * taps, 64, offered=19_000)
    wait_until(
        lambda: json.loads(httpx.get(f"{hub.url}/videos/{video}").text)["hearts"] == taps, 10
    )
    yield Result("Hearts, one web core, exact total", rate, "a second", at_least=HEARTS_PER_SECOND)


def top_rate(
    hub: Product, requests: Sequence[bytes], connections: int, offered: int = 100_000
) -> float:
    answers = send_at(hub.port, requests, rate=offered, connections=connections)
    return len(answers) / (max(answer.answered for answer in answers) - answers[0].due)


def main() -> None:
    with product(workers=os.cpu_count() or 1) as hub:
        hub.command("create_site", "news.org")
        results = [
            *nested(hub, "Nested posts on 1,000 pages", 1000),
            *nested(hub, "Nested posts on one page", 1),
        ]
        pin(hub.web, SERVER_CORE)
        report([*results, *live(hub), *hearts(hub)])


if __name__ == "__main__":
    main()
