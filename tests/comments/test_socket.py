import json

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from comments.actions import set_keys
from comments.models import Comment, Page
from posting.posts import set_state
from tests.cast import set_rules


@pytest.fixture
def listen(server):
    def open_socket(site="news.org", page="p9"):
        return connect(f"ws{server[4:]}/comments/ws?site={site}&page={page}", proxy=None)

    return open_socket


def hear(socket):
    return json.loads(socket.recv(10))


def test_a_thread_is_followed_from_before_its_first_comment(listen, news, blog, post, ana, cy):
    with listen() as socket:
        post(blog, "Another site's")
        post(news, "Another page's", page="p10")
        first = post(news, "First", by=ana)
        frame = hear(socket)
        assert ([c["html"] for c in frame["added"]], frame["count"]) == (["<p>First</p>"], 1)

        reply = post(news, "Reply", first, by=cy)
        assert hear(socket)["added"][0]["parent"] == first.id

        ana.patch(f"/comments/{first.id}", json={"text": "Edited"})
        assert hear(socket)["changed"][0]["html"] == "<p>Edited</p>"

        ana.delete(f"/comments/{first.id}")
        [tombstone] = hear(socket)["changed"]
        assert (tombstone["state"], tombstone["html"], tombstone["author"]) == ("deleted", "", None)

        cy.delete(f"/comments/{reply.id}")
        assert hear(socket) == {"removed": [reply.id, first.id], "count": 0}


def test_a_held_comment_is_sent_only_once_approved(listen, news, post, ana):
    set_rules(news, hold_all=True)
    with listen() as socket:
        held = post(news, "Held", by=ana)
        ana.patch(f"/comments/{held.id}", json={"text": "Approved"})
        set_state(Comment.objects.get(), "visible")

        assert hear(socket)["added"][0]["html"] == "<p>Approved</p>"


def test_a_key_that_was_taken_from_a_page_no_longer_hears_it(listen, news, post):
    post(news, "First")
    set_keys(page=Page.objects.get(), keys=["p10"])
    with listen() as socket, listen(page="p10") as moved:
        post(news, "Second", page="p10")

        assert hear(moved)["count"] == 2
        with pytest.raises(TimeoutError):
            socket.recv(0.05)


def test_an_unknown_site_is_told_not_to_retry(listen):
    with listen("nowhere.org") as socket, pytest.raises(ConnectionClosed) as closed:
        hear(socket)

    assert closed.value.rcvd.code == 4404


def test_a_widget_can_ask_which_of_its_comments_have_gone(anon, news, post, lia):
    parent, kept, leaf = post(news, "Parent"), post(news, "Kept"), post(news, "Leaf")
    reply = post(news, "Reply", parent)
    query = {"ids": " ".join(c.id for c in [parent, kept, leaf, reply])}
    assert anon.get("/comments/gone", params=query).json() == {}

    for comment in [parent, leaf]:
        lia.post(f"/comments/{comment.id}/remove")

    answer = anon.get("/comments/gone", params=query).json()
    assert [(c["id"], c["html"], c["author"]) for c in answer["changed"]] == [(parent.id, "", None)]
    assert (answer["removed"], answer["count"]) == ([leaf.id], 2)


@pytest.mark.parametrize(
    ("ids", "status"),
    [([" "], 400), (["0" * 17] * 301, 400), (["0" * 17, "1" * 17], 400), (["nonsense"], 404)],
)
def test_asking_what_has_gone_takes_a_few_ids_of_one_page(anon, ids, status):
    assert anon.get("/comments/gone", params={"ids": " ".join(ids)}).status_code == status
