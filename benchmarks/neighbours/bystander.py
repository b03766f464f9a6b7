"""The site that does nothing unusual, and what it sees."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass

from benchmarks.neighbours.client import Answer, Client
from benchmarks.neighbours.tenant import Tenant

# Of each kind of request.
REQUESTS_PER_SECOND = 20
POLLS_PER_SECOND = 10
HEARTS_WAIT_SECONDS = 30
POSTED_PAGES = 100
# Enough that no screen is asked for twice in a run.
COLD_PAGES = 6000
COMMENTS_PER_PAGE = 10


@dataclass(frozen=True)
class Timings:
    seconds: list[float]
    errors: int

    @property
    def p99(self) -> float:
        return sorted(self.seconds)[len(self.seconds) * 99 // 100]


class Bystander:
    def __init__(self, site: Tenant) -> None:
        from benchmarks import seed

        self.site = site
        posted = [f"posted/{number}" for number in range(POSTED_PAGES)]
        cold = [f"cold/{number}" for number in range(COLD_PAGES)]
        pages = ["popular", *posted, *cold]
        seed.add_pages([(site.name, site.page_url(page), COMMENTS_PER_PAGE) for page in pages])
        to_post = itertools.cycle(posted)
        to_read = itertools.cycle((page, sort) for sort in ("top", "new", "old") for page in cold)
        self.kinds: dict[str, Callable[[], bytes]] = {
            "nested post": lambda: site.post(next(to_post)),
            "live post": site.post_live,
            "heart": site.heart,
            "cached read": lambda: site.read("popular"),
            "uncached read": lambda: site.read(*next(to_read)),
        }

    @asynccontextmanager
    async def working(self) -> AsyncIterator[dict[str, Timings]]:
        """Goes about its business during the block. The timings are there after it."""
        timings: dict[str, Timings] = {}
        details = self.site.request(f"/videos/{self.site.video}")
        with closing(Client(self.site.hub.port)) as client:
            before = (await client.send(details)).json()["hearts"]
            async with client.sending(POLLS_PER_SECOND, lambda: details) as polls:
                answers = {}
                async with AsyncExitStack() as stack:
                    for kind, make in self.kinds.items():
                        # Connections of its own, and out of step with the other kinds.
                        own = stack.enter_context(closing(Client(self.site.hub.port)))
                        sending = own.sending(REQUESTS_PER_SECOND, make)
                        answers[kind] = await stack.enter_async_context(sending)
                        await asyncio.sleep(1 / REQUESTS_PER_SECOND / len(self.kinds))
                    yield timings
                hearts = [answer for answer in answers["heart"] if answer.is_success]
                deadline = time.perf_counter() + HEARTS_WAIT_SECONDS
                while time.perf_counter() < deadline:
                    if _read_total(polls[-1]) >= before + len(hearts):
                        break
                    await asyncio.sleep(1 / POLLS_PER_SECOND)
        for kind, some in answers.items():
            seconds = [answer.answered - answer.due for answer in some]
            timings[kind] = Timings(seconds, sum(not answer.is_success for answer in some))
        timings["heart, until stored"] = _time_storing(hearts, polls, before)


def _read_total(poll: Answer) -> int:
    return int(poll.json()["hearts"]) if poll.is_success else 0


def _time_storing(hearts: list[Answer], polls: list[Answer], before: int) -> Timings:
    """From each heart to the first poll whose total includes it. One never stored is an error."""
    seen: list[float] = []
    for poll in polls:
        seen += [poll.answered] * (_read_total(poll) - before - len(seen))
    lost = max(0, len(hearts) - len(seen))
    seen += [polls[-1].answered] * lost
    seconds = [stored - heart.due for heart, stored in zip(hearts, seen, strict=False)]
    return Timings(seconds, lost + sum(not poll.is_success for poll in polls))
