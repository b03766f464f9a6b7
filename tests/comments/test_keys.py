import pytest
from hypothesis import given
from hypothesis import strategies as st

from comments.keys import clean_url, is_on_hosts, normalise_key
from core.refusals import BadInput


@pytest.mark.parametrize(
    "spelling",
    [
        "https://news.org/post?fbclid=x&utm_source=y",
        "https://news.org/post/",
        "https://news.org/post/index.html#x",
        "http://news.org/post",
        "HTTPS://WWW.News.ORG:443/post?",
        "http://news.org.:80/a/../%70ost/./",
        "https://news.org:/a/%2e%2E/post",
        " https://user:secret@news.org/post\n",
    ],
)
def test_spellings_of_one_url(spelling):
    assert normalise_key(spelling) == "https://news.org/post"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://news.org/文章", "https://news.org/%E6%96%87%e7%ab%a0"),
        ("https://news.org/?a=1&b=文", "https://news.org?b=%E6%96%87&a=1"),
        ("https://straße.de/a b", "https://xn--strae-oqa.de/a%20b"),
        ("https://news.org/100%", "https://news.org/100%25"),
        ("http://[::1]:8000", "https://[::1]:8000/index.html"),
    ],
)
def test_one_page(one, other):
    assert normalise_key(one) == normalise_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://news.org/?p=1", "https://news.org/?p=2"),
        ("https://news.org/Post", "https://news.org/post"),
        ("https://news.org/a%2Fb", "https://news.org/a/b"),
        ("https://news.org/?a=1%26b=2", "https://news.org/?a=1&b=2"),
        ("https://news.org:8443/", "https://news.org/"),
        ("https://blog.news.org/", "https://news.org/"),
        ("news.org/post", "https://news.org/post"),
        ("P9", "p9"),
    ],
)
def test_two_pages(one, other):
    assert normalise_key(one) != normalise_key(other)


@pytest.mark.parametrize(
    "page",
    [
        "",
        " ",
        "a\x00b",
        "\ud800",
        "x" * 2001,
        "https://",
        "https://a:b/",
        "http://[/",
        "http://a b",
    ],
    ids=ascii,
)
def test_bad_pages_are_refused(page):
    with pytest.raises(BadInput):
        normalise_key(page)


def test_a_link_keeps_the_sites_spelling_and_cannot_leave_its_host():
    assert clean_url("http://www.news.org/a/?z=1&utm_id=2&b#c") == "http://www.news.org/a/?z=1&b"
    assert clean_url("https://blog.net\\@news.org/") == "https://news.org/"
    assert not is_on_hosts("https://news.org.blog.net/", ["news.org"])


PIECES = [*"/.?&=#%+ '文a", "..", "%2e", "%41", "%25", "index.html", "utm_x", "%75tm_"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_key_and_a_link_both_lead_back_to_the_key(rest):
    key = normalise_key(url := f"http://www.news.org/{rest}")

    assert normalise_key(key) == normalise_key(clean_url(url)) == key
