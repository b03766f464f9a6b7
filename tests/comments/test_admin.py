"""Aliases, closing, moving and merging, as an owner does them."""

import pytest

from comments.access import find_page_id
from comments.actions import merge_pages
from comments.models import Comment, Page
from core.refusals import BadInput
from posting.posts import set_state
from tests.cast import as_object
from tests.comments.helpers import assert_sound, texts

OLD, NEW = "https://news.org/old", "https://news.org/new"
PAGES = "/admin/comments/page/"


@pytest.fixture
def owner(staff, news):
    return staff(news, "owner")


@pytest.fixture
def old(news, post):
    return post(news, "old", page=OLD)


def get_page(key, site_id="news.org"):
    return Page.objects.get(id=find_page_id(site_id, key))


def change(client, key=OLD, **fields):
    form = {"title": "", "url": key, "aliases": key, **fields}
    return client.post(f"{PAGES}{get_page(key).id}/change/", form)


def move(client, key=OLD, **form):
    return client.post(f"{PAGES}{get_page(key).id}/move/", form)


def test_the_list_has_only_her_sites_pages_and_finds_them_by_key(old, owner, news, blog, post):
    post(news, "ours", page="story-9")
    post(blog, "theirs", page="story-9")

    def search(term):
        return list(owner.get(PAGES, {"q": term}).context["cl"].result_list)

    assert search("") == [get_page("story-9"), get_page(OLD)]
    assert search("story-9") == [get_page("story-9")]
    assert search("http://www.news.org/old/") == search("OLD") == [get_page(OLD)]


def test_an_owner_adds_and_takes_away_aliases(old, owner, news, post, read):
    assert read(news, "story-9").texts == []

    change(owner, aliases=f"{OLD}\r\n\r\n story-9 \r\nhttp://www.news.org/new/")
    assert read(news, "story-9").texts == read(news, NEW).texts == read(news, OLD).texts == ["old"]

    change(owner, aliases=NEW)
    assert read(news, OLD).texts == []
    post(news, "fresh", page=OLD)
    assert (read(news, OLD).texts, read(news, NEW).texts) == (["fresh"], ["old"])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"aliases": "p9"}, "has a page of its own"),
        ({"aliases": "https://blog.net/a"}, "allowed origins"),
        ({"aliases": " "}, "required"),
        ({"url": "javascript:alert(1)"}, "must start with http"),
        ({"url": "https://blog.net/a"}, "allowed origins"),
    ],
)
def test_a_bad_change_says_why_and_changes_nothing(old, owner, news, post, fields, message):
    post(news, "other")

    assert message in change(owner, title="New", **fields).text
    assert str(get_page(OLD)) == OLD


def test_a_moderator_closes_a_page_but_does_not_rename_or_move_it(old, staff, news, read):
    moderator = staff(news, "moderator")

    assert moderator.get(f"{PAGES}{get_page(OLD).id}/change/").status_code == 200
    assert change(moderator, closed="on", url=NEW, aliases=NEW).status_code == 302
    assert move(moderator, to=NEW).status_code == 404
    assert (read(news, OLD).closed, read(news, NEW).texts, get_page(OLD).url) == (True, [], OLD)


def test_another_sites_owner_reaches_nothing(old, staff, news, blog, post, read):
    stranger = staff(blog, "owner")
    post(blog, "theirs")

    change(stranger, closed="on")
    assert move(stranger, to="p9").status_code == 404
    assert not read(news, OLD).closed
    with pytest.raises(BadInput):
        merge_pages(source=get_page(OLD), target=get_page("p9", blog.name))


def test_a_move_keeps_the_old_url_working(old, owner, news, read):
    assert "allowed origins" in move(owner, to="https://blog.net/a").text
    assert move(owner, to=f"{NEW}/").status_code == 302

    assert read(news, NEW).texts == read(news, OLD).texts == ["old"]
    assert Comment.objects.get().permalink == f"{NEW}/#hubbub-{old.id}"


def test_a_merge_is_confirmed_and_keeps_replies_votes_and_states(old, owner, news, post, read, ana):
    post(news, "new", page=NEW)
    removed = post(news, "rude", old, page=OLD)
    post(news, "reply", removed, page=OLD)
    set_state(Comment.objects.get(id=removed.id), "removed")
    ana.put(f"/comments/{old.id}/vote", json={"value": 1})

    assert "Merge two threads?" in move(owner, to=NEW).text
    assert (read(news, OLD).count, read(news, NEW).count) == (2, 1)
    move(owner, to=NEW, merge_into=get_page(NEW).id)

    assert read(news, OLD).texts == read(news, NEW).texts == ["old", "", "reply", "new"]
    assert ana.put(f"/comments/{old.id}/vote", json={"value": 1}).json() == {"score": 1}
    assert len(owner.get(PAGES).context["cl"].result_list) == 1
    assert_sound(get_page(NEW).id)


def test_old_ids_resolve_through_two_merges(old, news, post, read, anon, tom):
    post(news, "new", page=NEW)
    post(news, "newest")
    merge_pages(source=get_page(OLD), target=get_page(NEW))
    merge_pages(source=get_page(NEW), target=get_page("p9"))
    post(news, "reply", old, page=OLD)

    assert texts(as_object(anon.get(f"/comments/{old.id}/thread"))) == ["old", "reply"]
    assert read(news).texts == ["old", "reply", "new", "newest"]
    assert tom.put(f"/comments/{old.id}/vote", json={"value": 1}).status_code == 404
    assert anon.get(f"/comments/{old.id[:12]}00002/thread").status_code == 404
