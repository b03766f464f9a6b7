import json
import random
from datetime import UTC, datetime

import lxml.html
import pytest

from comments import markup
from comments.models import Page
from posting.authors import Author
from tests.cast import as_object
from tests.comments.helpers import DAWN, crawl, plant, refusal, texts

ORDERS = {
    "top": lambda c: (-c.score, c.created, c.id),
    "old": lambda c: (c.created, c.id),
    "new": lambda c: (DAWN - c.created, [-ord(letter) for letter in c.id]),
}


def assert_each_once_in_order(found, planted, sort):
    """`crawl` follows each list of siblings from its start, so they keep their order."""
    by_id = {comment.id: comment for comment in planted}
    assert sorted(comment.id for comment in found) == sorted(by_id)
    siblings = {}
    for comment in found:
        siblings.setdefault(comment.parent, []).append(by_id[comment.id])
    for group in siblings.values():
        assert group == sorted(group, key=ORDERS[sort])
    assert all(comment.replies == len(siblings.get(comment.id, [])) for comment in found)


def test_an_unknown_page_is_an_empty_screen_and_makes_no_row(news, anon):
    screen = anon.get("/comments?site=News.org&page=https://elsewhere.net/x").json()

    assert screen == {"count": 0, "closed": False, "comments": [], "more": None}
    assert not Page.objects.exists()


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("/comments?site=nowhere.org&page=p9", (404, "unknown_site")),
        ("/comments?site=news.org", (400, "invalid")),
        ("/comments?site=news.org&page=p9&sort=best", (400, "invalid")),
        ("/comments?site=news.org&page=%FF", (400, "bad_query")),
        ("/comments/x/thread", (404, "no_comment")),
        ("/comments/{page}00000/thread", (404, "no_comment")),
        ("/comments/{page}00002/thread", (404, "no_comment")),
        ("/comments/{page}00001/thread?levels=6", (400, "invalid")),
        ("/comments/{page}00001/thread?after=x", (400, "bad_cursor")),
        ("/comments/{page}00001/thread?after=0_0_999999999999999999_00001", (400, "bad_cursor")),
        ("/comments/counts?site=nowhere.org&page=p9", (404, "unknown_site")),
        ("/comments/counts?site=news.org" + "&page=p" * 101, (400, "invalid")),
    ],
)
def test_bad_reads(news, anon, url, expected):
    [comment] = plant(news, [None])

    assert refusal(anon.get(url.format(page=comment.page_id))) == expected


def test_spellings_of_a_url_share_a_thread_within_a_site(news, blog, post, read):
    post(news, "ours", page="http://www.news.org/文章/?utm_source=x")
    post(blog, "theirs")

    assert read(news, "https://news.org/%E6%96%87%E7%AB%A0").texts == ["ours"]
    assert read(blog, "https://news.org/文章").texts == read(news).texts == []


@pytest.mark.parametrize("parents", [[None] * 50, [None, *[0] * 49], [None, 0, 1, 2, *[3] * 46]])
def test_a_short_thread_comes_whole(news, read, parents):
    plant(news, parents)
    screen = read(news)

    assert len(screen.comments) == 50
    assert not any(item.more for item in [screen, *screen.comments])


@pytest.mark.parametrize("sort", ORDERS)
def test_siblings_are_paged_at_every_level(news, anon, sort):
    rng = random.Random(1)
    parents = [None, *range(7)]
    parents += [rng.choice([None, *range(8), rng.randrange(n)]) for n in range(8, 900)]
    # Few distinct scores and times, so that cursors fall inside ties.
    ties = [
        {"score": rng.randint(-1, 1), "created": DAWN.replace(day=rng.randint(1, 3))}
        for _ in parents
    ]
    planted = plant(news, parents, each=ties.__getitem__)

    assert_each_once_in_order(crawl(anon, sort), planted, sort)


@pytest.mark.parametrize("sort", ORDERS)
def test_load_more_neither_repeats_nor_skips_while_comments_arrive(news, post, read, anon, sort):
    planted = plant(news, [None] * 160)
    screen = read(news, sort=sort)
    seen = [comment.id for comment in screen.comments]
    assert screen.count == 160 > len(seen)
    while screen.more:
        post(news, "Meanwhile")
        screen = as_object(anon.get(screen.more))
        seen += [comment.id for comment in screen.comments]

    assert len(seen) == len(set(seen))
    assert set(seen) >= {comment.id for comment in planted}


def test_a_screen_stays_under_100_kb_when_every_comment_is_long(news, anon):
    parents = [None if number % 4 == 0 else number - 1 for number in range(40)]
    planted = plant(news, parents, each=lambda _: {"html": '文"' * 4000})

    assert_each_once_in_order(crawl(anon), planted, "top")


def test_an_imported_comment_larger_than_a_screen_is_one_link_away(news, read, anon):
    plant(news, [None], each=lambda _: {"html": "a" * 150_000})
    first = read(news)

    assert first.comments == []
    assert texts(as_object(anon.get(first.more))) == ["a" * 150_000]


def test_more_links_keep_the_public_prefix(news, read, settings):
    settings.URL_PREFIX = "/talk"
    plant(news, [None, *range(5)])

    assert read(news).comments[-1].more.startswith("/talk/comments/")


def test_counts_agree_with_the_screens_header(news, post, read, anon):
    plant(news, [None] * 200)
    post(news, "one", page="https://news.org/a")
    pages = ["p9", "http://news.org/a/", "https://news.org/a#b", "p10"]

    counts = anon.get("/comments/counts", params={"site": "news.org", "page": pages}).json()
    assert counts == {"counts": dict(zip(pages, [200, 1, 1, 0], strict=True))}
    assert read(news).count == 200


def test_plain_html_nests_escapes_and_links_on(news, anon):
    plant(news, [None, *range(5), None], each=lambda _: {"author": Author(name="<i>Ana")})
    response = anon.get("/comments/html?site=news.org&page=p9&sort=old")
    page = lxml.html.fromstring(response.text)

    assert response.headers["content-type"] == "text/html; charset=utf-8"
    assert page.xpath("ol/li/article/div[@dir='auto']/p/text()") == ["0", "6"]
    assert page.xpath("ol/li/ol/li/article/div/p/text()") == ["1"]
    assert set(page.xpath("//bdi/text()")) == {"<i>Ana"}
    [more] = page.xpath("//a/@href")
    assert lxml.html.fromstring(anon.get(more).text).xpath("//div/p/text()") == ["5"]


@pytest.mark.parametrize("sort", ORDERS)
def test_every_comment_of_a_real_thread_is_reached_once(news, anon, shared_data, sort):
    rows = json.loads((shared_data / "threads/reddit-n49rw.json").read_text())["comments"]
    places = {row["id"]: place for place, row in enumerate(rows)}

    def fields(place):
        row = rows[place]
        return {
            "html": markup.render(row["body"]),
            "state": "deleted" if row["deleted"] else "visible",
            "score": row["score"],
            "created": datetime.fromtimestamp(row["created"], UTC),
        }

    planted = plant(news, [places.get(row["parent"]) for row in rows], each=fields)

    found = [comment.id for comment in crawl(anon, sort) if comment.state == "visible"]
    assert len(planted) == 1428
    assert sorted(found) == sorted(c.id for c in planted if c.state == "visible")
