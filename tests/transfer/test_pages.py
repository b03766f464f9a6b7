"""Where imported comments end up, and what a dry run says about it."""

import pytest

from comments.models import Page
from core.refusals import BadInput
from sites.actions import create_site
from tests.transfer.files import LAUNCH, disqus, entry, export, load, sample, thread
from transfer.importing.prefixes import Prefixes, parse_pairs

OLD = "http://localhost:4000"
MOVED = [(OLD, "https://news.org")]


@pytest.mark.parametrize(
    ("old", "new", "url", "expected"),
    [
        ("http://old.org", "https://news.org", "HTTPS://WWW.Old.org/A?b", "https://news.org/A?b"),
        ("old.org/", "news.org/blog/", "http://old.org/a", "https://news.org/blog/a"),
        ("old.org/", "news.org/blog", "http://old.org/a", "https://news.org/blog/a"),
        ("old.org/", "news.org", "http://old.org", "https://news.org"),
        ("old.org", "news.org", "http://old.org.uk/a", "http://old.org.uk/a"),
        ("/blog", "/posts", "http://news.org/blog/a", "https://news.org/posts/a"),
        ("/blog", "/posts", "http://news.org/blogroll", "http://news.org/blogroll"),
        ("/?p=", "/posts/", "http://news.org/?p=12", "https://news.org/posts/12"),
        ("/新闻", "/news", "http://news.org/%E6%96%B0%E9%97%BB/a", "https://news.org/news/a"),
    ],
)
def test_prefixes(old, new, url, expected):
    assert Prefixes([(old, new)], "https://news.org").apply(url) == expected


def test_pairs_as_people_type_them():
    typed = "http://a http://b\r\n\r\n http://a -> http://b\nhttp://a\thttp://b\nhttp://a,http://b"

    assert parse_pairs(typed) == [("http://a", "http://b")] * 4
    with pytest.raises(BadInput, match="'http://a' is not an old prefix"):
        parse_pairs("http://a")


def test_a_dry_run_tells_all_and_changes_nothing(news):
    data = disqus(thread(), thread(2, f"{OLD}/a/", "a"), entry(1), entry(2, on=2), entry(3, on=9))
    before = export(news)

    dry = load(news, data, dry_run=True, prefixes=[("typo.org", "news.org")])

    assert export(news) == before
    assert [page.keys for page in dry.page_keys] == [[LAUNCH], ["https://localhost:4000/a", "a"]]
    assert [(host.name, host.own) for host in dry.hosts] == [
        ("news.org", True),
        ("localhost:4000", False),
    ]
    assert [rows.keys for rows in dry.skips.values()] == [["disqus:3"]]
    assert [rows.keys for rows in dry.notes.values()] == [["typo.org"]]
    assert load(news, data).counts == dry.counts


def test_mapped_pages_merge_without_doubling_a_comment(news, read):
    data = disqus(
        thread(),
        thread(2, f"{OLD}/launch/index.html"),
        entry(1, "Twice", second=5),
        entry(2, "Twice", second=5, on=2),
        entry(3, "Reply", second=6, on=2, parent=2),
        entry(4, "Once", second=7),
    )

    report = load(news, data, prefixes=MOVED)

    assert (report.visible, report.skipped, report.pages) == (3, 1, 1)
    screen = read(news, LAUNCH)
    assert screen.texts == ["Twice", "Reply", "Once"]
    assert [comment.depth for comment in screen.comments] == [1, 2, 1]
    assert load(news, data, prefixes=MOVED).skipped == 4


def test_a_forgotten_prefix_is_put_right_by_importing_again(news, read):
    data = disqus(thread(link=f"{OLD}/launch"), entry(1))
    load(news, data)
    assert read(news, LAUNCH).texts == []

    assert load(news, data, prefixes=MOVED).skipped == 1

    assert read(news, LAUNCH).texts == ["c1"]
    assert Page.objects.get().url == LAUNCH


def test_threads_that_share_a_url_but_not_an_id_stay_apart(news, read):
    threads = thread(1, f"{LAUNCH}#!/a", "a"), thread(2, f"{LAUNCH}#!/b", "b")
    load(news, disqus(*threads, entry(1), entry(2, on=2), entry(3, on=2)))

    assert (read(news, "a").texts, read(news, "b").texts) == (["c1"], ["c2", "c3"])
    assert read(news, LAUNCH).texts == ["c2", "c3"]


def test_of_empty_threads_only_the_closed_become_pages(news, read):
    report = load(news, disqus(thread(closed=True), thread(2, "https://news.org/open")))

    assert (report.pages, Page.objects.count(), read(news, LAUNCH).closed) == (0, 1, True)


def test_a_page_that_its_owner_reopened_stays_open(news, read):
    load(news, sample("remark42.jsonl"))
    Page.objects.update(closed=False)

    load(news, sample("remark42.jsonl"))

    assert not read(news, LAUNCH).closed


def test_a_path_needs_a_site_with_a_host():
    with pytest.raises(BadInput, match="Add an allowed origin"):
        load(create_site(name="bare"), sample("comentario.json"))
