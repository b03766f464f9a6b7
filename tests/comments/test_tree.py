from types import SimpleNamespace

import pytest

from comments import tree
from comments.models import Comment, page_scope
from posting.posts import set_state
from tests.cast import as_object
from tests.comments.helpers import assert_sound, crawl, plant, refusal, texts
from tests.shortcuts import pin


@pytest.fixture
def p9(news, post, person, ana, cy):
    """c1/c2/c3/c4/c5/c6/c7, and c1/c2/c8."""
    bob, dee = person(news, "Bob"), person(news, "Dee")
    thread, parent = {"bob": bob}, None
    for number, author in enumerate([cy, ana, bob, ana, bob, ana, bob], start=1):
        parent = thread[f"c{number}"] = post(news, f"c{number}", parent, by=author)
    return SimpleNamespace(**thread, c8=post(news, "c8", thread["c2"], by=dee))


def test_first_screen_has_five_levels_in_reading_order(p9, news, read):
    screen = read(news)

    assert screen.texts == ["c1", "c2", "c3", "c4", "c5", "c8"]
    assert [c.depth for c in screen.comments] == [1, 2, 3, 4, 5, 3]
    assert [c.replies for c in screen.comments] == [1, 2, 1, 1, 1, 0]
    assert [c.id for c in screen.comments if c.more] == [p9.c5.id]
    assert (screen.count, screen.more, screen.comments[0].parent) == (8, None, None)


def test_continue_this_thread(p9, news, read, anon):
    thread = as_object(anon.get(f"/comments/{p9.c5.id}/thread"))
    left_out = as_object(anon.get(read(news).comments[4].more))

    assert texts(thread) == ["c5", "c6", "c7"]
    assert [c.depth for c in thread.comments] == [5, 6, 7]
    assert thread.ancestors == [p9.c4.id, p9.c3.id, p9.c2.id, p9.c1.id]
    assert texts(left_out) == ["c6", "c7"]


def test_a_thread_names_at_most_five_ancestors(p9, anon):
    assert as_object(anon.get(f"/comments/{p9.c1.id}/thread")).ancestors == []
    assert as_object(anon.get(f"/comments/{p9.c7.id}/thread")).ancestors[-1] == p9.c2.id


def test_sorting_never_pulls_a_reply_from_its_parent(p9, news, read, ana):
    ana.put(f"/comments/{p9.c8.id}/vote", json={"value": 1})

    assert read(news, sort="top").texts == ["c1", "c2", "c8", "c3", "c4", "c5"]
    assert read(news, sort="new").texts == ["c1", "c2", "c8", "c3", "c4", "c5"]
    assert read(news, sort="old").texts == ["c1", "c2", "c3", "c4", "c5", "c8"]


def test_deleting_twice_leaves_one_tombstone_and_counts_once(p9, news, read):
    for _ in range(2):
        assert p9.bob.delete(f"/comments/{p9.c3.id}").status_code == 204

    screen = read(news)
    tombstone = screen.comments[2]
    assert screen.texts == ["c1", "c2", "", "c4", "c5", "c8"]
    assert (tombstone.state, tombstone.author, screen.count) == ("deleted", None, 7)
    assert Comment.objects.values_list("text", "author_name").get(id=p9.c3.id) == ("", "")


@pytest.mark.parametrize("state", ["removed", "spam", "held"])
def test_a_hidden_comment_with_replies_is_a_tombstone(p9, news, read, state):
    assert set_state(Comment.objects.get(id=p9.c2.id), state)

    screen = read(news)
    assert screen.texts == ["c1", "", "c3", "c4", "c5", "c8"]
    assert (screen.comments[1].state, screen.comments[1].author) == ("removed", None)


def test_tombstones_go_with_their_last_reply_and_come_back_with_it(p9, news, read, anon):
    chain = list(Comment.objects.filter(id__range=(p9.c3.id, p9.c7.id)).order_by("id"))
    for comment in chain:
        set_state(comment, "removed")

    assert read(news).texts == ["c1", "c2", "c8"]
    assert anon.get(f"/comments/{p9.c5.id}/thread").status_code == 404

    set_state(chain[-1], "visible")
    assert [c.state for c in crawl(anon)].count("removed") == 4
    assert_sound(chain[0].page_id)


def test_a_deleted_comment_cannot_be_restored(p9):
    stale = Comment.objects.get(id=p9.c7.id)
    p9.bob.delete(f"/comments/{p9.c7.id}")

    assert not set_state(stale, "visible")


@pytest.mark.parametrize("size", [3, 200])
@pytest.mark.parametrize("sort", ["top", "new", "old"])
def test_pinned_comments_lead(news, anon, sort, size):
    planted = plant(news, [None] * size)
    pin(Comment.objects.get(id=planted[1].id), True)

    found = crawl(anon, sort)
    assert (found[0].id, found[0].pinned, len(found)) == (planted[1].id, True, size)


def test_past_the_limits_a_post_is_refused(p9, ana, monkeypatch):
    def reply(parent):
        body = {"site": "news.org", "page": "p9", "text": "Hm", "parent": parent.id}
        return ana.post("/comments", json=body)

    monkeypatch.setattr(tree, "MAX_DEPTH", 7)
    monkeypatch.setattr(tree, "MAX_COMMENTS_PER_PAGE", 9)

    assert refusal(reply(p9.c7)) == (400, "too_deep")
    assert reply(p9.c6).status_code == 201
    assert refusal(reply(p9.c1)) == (403, "page_full")
    assert_sound(p9.c1.id[:12])


def test_treebeard_sees_one_page_or_nothing(news, post):
    ours, _ = post(news, "ours"), post(news, "theirs", page="p10")
    comment = Comment.objects.get(id=ours.id)

    with pytest.raises(RuntimeError):
        Comment.objects.get_siblings(comment)
    with page_scope(comment.page_id):
        assert list(Comment.objects.get_siblings(comment)) == [comment]

    comment.delete()
    assert [comment.text for comment in Comment.objects.all()] == ["theirs"]
