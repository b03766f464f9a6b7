import asyncio
import time
from dataclasses import dataclass, field

import pytest

from comments.models import Comment
from comments.screens import cache, queries
from comments.screens.queries import PageVersion
from events import registry
from posting.posts import set_state
from realtime.publish import publish

URL = "/comments?site=news.org&page=p9"


@pytest.fixture
def clock(monkeypatch):
    """The cache's clock, which stands still but for `clock(seconds)`."""
    now = time.monotonic()

    def read():
        nonlocal now
        now += 1e-6
        return now

    def advance(seconds):
        nonlocal now
        now += seconds

    monkeypatch.setattr(cache, "monotonic", read)
    return advance


@pytest.fixture
def sent(monkeypatch):
    fetch, sent = queries.fetch, []
    monkeypatch.setattr(queries, "fetch", lambda *query: sent.append(query) or fetch(*query))
    return sent


@pytest.fixture
def removed_elsewhere(news, post, read, monkeypatch):
    """A cached comment that another process has removed, whose news has not come."""
    post(news, "rude")
    assert read(news).texts == ["rude"]
    monkeypatch.delitem(registry.TRANSACTION_SUBSCRIBERS, "own screens")
    monkeypatch.delitem(registry.WEB_SUBSCRIBERS, "screens")
    set_state(comment := Comment.objects.get(), "removed")
    return comment


def test_a_screen_is_built_once_and_then_only_checked(clock, news, post, anon, sent):
    post(news, "Hi", page="https://news.org/a")
    costs = []
    for seconds, spelling in (0, "a"), (4, "a/?fbclid=1"), (2, "a"), (0, "a"):
        clock(seconds)
        sent.clear()
        anon.get("/comments", params={"site": "news.org", "page": f"https://news.org/{spelling}"})
        costs.append(len(sent))

    assert costs == [3, 0, 1, 0]


def test_news_of_a_removal_drops_the_screen(clock, removed_elsewhere, news, read, wait_for):
    publish(
        cache.INVALIDATION_GROUP,
        {"type": "page.changed", "site_id": news.name, "ids": [removed_elsewhere.page_id]},
    )

    wait_for(lambda: read(news).texts == [])


def test_when_news_is_lost_a_removal_shows_within_5_s(clock, removed_elsewhere, news, read):
    assert read(news).texts == ["rude"]
    clock(5)
    assert read(news).texts == []


def test_a_first_comment_replaces_the_empty_screen(clock, news, post, read):
    assert read(news).texts == []
    post(news, "First")
    assert read(news).texts == ["First"]


def test_headers_for_browsers_and_cdns(clock, news, post, anon):
    post(news, "Long enough to compress. " * 30)
    zipped = anon.get(URL)
    clock(2)
    plain = anon.get(URL, headers={"Accept-Encoding": "gzip;q=0, identity"})
    known = anon.get(URL, headers={"If-None-Match": zipped.headers["etag"]})

    assert (zipped.headers["content-encoding"], zipped.content) == ("gzip", plain.content)
    assert "content-encoding" not in plain.headers
    assert zipped.headers["cache-control"] == "public, max-age=0, s-maxage=4"
    assert plain.headers["cache-control"] == "public, max-age=0, s-maxage=2"
    assert (known.status_code, known.content) == (304, b"")


@dataclass(eq=False)
class SlowAsk:
    """A page whose builds wait for the test."""

    version: int = 1
    builds: int = 0
    has_begun: asyncio.Event = field(default_factory=asyncio.Event)
    may_end: asyncio.Event = field(default_factory=asyncio.Event)

    async def find(self, last):
        return PageVersion("page", "root", self.version)

    async def build(self, head):
        self.builds += 1
        self.has_begun.set()
        await self.may_end.wait()
        return b"%d" % head.version, "text/plain"


@pytest.fixture
def screens(monkeypatch):
    monkeypatch.setattr(cache.ScreenCache, "_listen", lambda self: asyncio.sleep(0))
    return cache.ScreenCache(max_bytes=20_000)


async def test_many_readers_share_one_build(screens):
    ask = SlowAsk()
    readers = asyncio.gather(*(screens.get(ask) for _ in range(50)))
    await ask.has_begun.wait()
    ask.may_end.set()

    assert {entry.body for entry in await readers} == {b"1"}
    assert ask.builds == 1


async def test_a_build_that_a_removal_overtook_is_not_served_after_it(screens):
    ask = SlowAsk()
    before = asyncio.create_task(screens.get(ask))
    await ask.has_begun.wait()
    ask.version = 2
    screens.invalidate(["page"])
    after = asyncio.create_task(screens.get(ask))
    ask.may_end.set()

    assert (await after).body == b"2"
    await before


async def test_the_least_used_screens_make_room(screens):
    asks = [SlowAsk() for _ in range(10)]
    for ask in [*asks, asks[-1], asks[0]]:
        ask.may_end.set()
        await screens.get(ask)

    assert (asks[0].builds, asks[-1].builds) == (2, 1)
