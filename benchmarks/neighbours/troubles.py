"""The heavy work. Each is set up on a site of its own, and is over when public reads say so."""

import asyncio
import itertools
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import timedelta
from string import ascii_lowercase
from typing import Any

from django.utils import timezone

from benchmarks.neighbours.client import NO_ANSWER, Answer, Client
from benchmarks.neighbours.tenant import Tenant
from benchmarks.report import Result

REQUESTS_PER_SECOND = 5


class Trouble:
    title: str

    def __init__(self, site: Tenant) -> None:
        self.site = site
        # A connection for each request, as from many readers, so that every worker gets some.
        self.client = Client(site.hub.port, keep_alive=False)

    async def run(self, seconds: float) -> list[Result]:
        """`seconds` is the window, for work that has no end of its own."""
        raise NotImplementedError

    async def wait_for(self, request: bytes, is_done: Callable[[Any], object]) -> None:
        while True:
            answer = await self.client.send(request)
            if answer.is_success and is_done(answer.json()):
                return
            await asyncio.sleep(1 / REQUESTS_PER_SECOND)


class Merge(Trouble):
    title = "Merging a page of 60,000 comments"
    sizes = (60_000, 20)

    def __init__(self, site: Tenant) -> None:
        from benchmarks import seed

        super().__init__(site)
        self.source, self.target = seed.add_pages(
            [
                (site.name, site.page_url(page), size)
                for page, size in zip(("source", "target"), self.sizes, strict=True)
            ]
        )

    async def run(self, seconds: float) -> list[Result]:
        site, client = self.site, self.client
        screen = (await client.send(site.read("source"))).json()
        ids = itertools.cycle([comment["id"] for comment in screen["comments"]])
        spellings = (f"source?fbclid={number}" for number in itertools.count())
        async with (
            client.sending(REQUESTS_PER_SECOND, lambda: site.vote(next(ids))) as votes,
            client.sending(REQUESTS_PER_SECOND, lambda: site.post(next(spellings))) as posts,
        ):
            began = time.perf_counter()
            typed = {"to": site.page_url("target"), "merge_into": self.target}
            await asyncio.to_thread(site.submit, f"/admin/comments/page/{self.source}/move/", typed)
            answered = time.perf_counter()
            for page in ("target", "source"):
                await self.wait_for(site.read(page), self._is_merged)
            done = time.perf_counter()
        return [
            Result("the admin answers after", answered - began, "s"),
            Result("both URLs show the whole thread after", done - began, "s"),
            *count_statuses("its own votes and posts", votes + posts),
        ]

    def _is_merged(self, screen: Any) -> bool:
        is_whole = screen["count"] >= sum(self.sizes)
        return bool(is_whole and screen["comments"][0]["id"].startswith(self.target))


class Flood(Trouble):
    title = "A banned guest floods costly Markdown"
    connections = 30
    text = "[*" * 2495

    def __init__(self, site: Tenant) -> None:
        super().__init__(site)
        self.token = site.call("/sessions", {"site": site.name, "name": "Ben"})["token"]
        body = {"site": site.name, "page": site.page_url("article"), "text": "Hello"}
        comment = site.call("/comments", body, self.token)
        site.call(f"/comments/{comment['id']}/ban", {}, site.moderator)

    async def run(self, seconds: float) -> list[Result]:
        end = time.perf_counter() + seconds
        answers: list[Answer] = []

        async def flood() -> None:
            with closing(Client(self.site.hub.port)) as client:
                while time.perf_counter() < end:
                    request = self.site.post("article", self.text, self.token)
                    answers.append(await client.send(request))

        await asyncio.gather(*(flood() for _ in range(self.connections)))
        return count_statuses("the guest's posts", answers)


class Ban(Trouble):
    title = "Banning the author of 50,000 live comments"
    comments = 50_000
    span_seconds = 100

    def __init__(self, site: Tenant) -> None:
        from live.ids import new_comment_id
        from live.models import LiveComment, Video
        from sites.models import Site

        super().__init__(site)
        author = site.sign_in("Ben")
        self.token = author["token"]
        # So that nothing but the ban refuses the posts that look for it.
        Site.objects.filter(name=site.name).update(posts_per_minute=1_000_000)
        started = timezone.now() - timedelta(hours=1)
        Video.objects.filter(id=site.video).update(started_at=started)
        step = timedelta(seconds=self.span_seconds / self.comments)
        written = LiveComment.objects.bulk_create(
            (
                LiveComment(
                    id=new_comment_id(created),
                    site_id=site.name,
                    video_id=site.video,
                    author_id=author["user"]["id"],
                    author_name="Ben",
                    text=site.sentence(12),
                    rating=6,
                    created=created,
                )
                for created in (started + number * step for number in range(self.comments))
            ),
            batch_size=2000,
        )
        self.ban_path = f"/videos/{site.video}/comments/{written[-1].id}/ban"

    async def run(self, seconds: float) -> list[Result]:
        site, client = self.site, self.client
        replay = [
            site.request(f"/videos/{site.video}/replay?from={start}")
            for start in range(0, self.span_seconds, 10)
        ]
        await self.wait_for(replay[0], lambda window: window["comments"])
        async with (
            client.sending(REQUESTS_PER_SECOND, site.heart) as hearts,
            client.sending(REQUESTS_PER_SECOND, site.post_live) as posts,
            client.sending(REQUESTS_PER_SECOND, lambda: site.post_live(self.token)) as tries,
        ):
            ban = await client.send(
                site.request(self.ban_path, {"remove_all": True}, site.moderator)
            )
            ban.json()
            for request in replay:
                await self.wait_for(request, lambda window: not window["comments"])
            done = time.perf_counter()
            while True:
                if refused := [each.answered for each in tries if each.status == 403]:
                    break
                await asyncio.sleep(1 / REQUESTS_PER_SECOND)
        return [
            Result("the author is first refused after", refused[0] - ban.due, "s"),
            Result("the moderator is answered after", ban.answered - ban.due, "s"),
            Result("the replay is clear after", done - ban.due, "s"),
            *count_statuses("its other viewers' posts and hearts", posts + hearts),
        ]


class WordList(Trouble):
    title = "Saving a list of 5,500 words, and posting"
    words = 5500

    async def run(self, seconds: float) -> list[Result]:
        site, client, rng = self.site, self.client, random.Random(1)
        words = ["".join(rng.choices(ascii_lowercase, k=8)) for _ in range(self.words)]
        path = f"/admin/sites/site/{site.name}/change/"
        await asyncio.to_thread(site.submit, path, {"banned_words": ",".join(words)})
        async with (
            client.sending(REQUESTS_PER_SECOND, lambda: site.post("article")) as nested,
            client.sending(REQUESTS_PER_SECOND, site.post_live) as live,
        ):
            await asyncio.sleep(seconds)
        if b"banned_word" not in (await client.send(site.post("article", words[-1]))).body:
            raise SystemExit("The saved word list is not in force.")
        slowest = max(answer.answered - answer.due for answer in nested + live)
        return [
            Result("its own slowest post", 1000 * slowest, "ms"),
            *count_statuses("its own posts", nested + live),
        ]


def count_statuses(whose: str, answers: Iterable[Answer]) -> list[Result]:
    counts = Counter(answer.status for answer in answers)
    return [
        Result(f"{whose}: {'no answer' if status == NO_ANSWER else status}", count, "times")
        for status, count in sorted(counts.items())
    ]
