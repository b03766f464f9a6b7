import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from comments import tree
from comments.actions.bulk import NewComment, bulk_insert
from comments.models import Comment
from core.refusals import BadInput
from tests.comments.helpers import assert_sound, plant


def test_grafts_and_posts_take_turns_on_a_page(news, post, read):
    posted = post(news, "posted")
    page_id = posted.id[:12]
    read(news)
    reply = NewComment(page_id=page_id, parent=posted.id, html="grafted")
    bulk_insert([reply, NewComment(page_id=page_id, parent=reply, html="under it")])
    assert read(news).count == 3
    post(news, "posted again", posted)

    assert read(news).texts == ["posted", "grafted", "under it", "posted again"]
    assert_sound(page_id)


def test_a_free_id_of_the_page_is_kept(news, post):
    [first] = plant(news, [None])
    page_id = first.page_id
    wishes = [first.id, f"{page_id}00007", f"{page_id}vvvvv", f"{page_id}00003", "a" * 17]
    bulk_insert(comments := [NewComment(page_id=page_id, id=wish) for wish in wishes])

    assert [c.id[-5:] for c in comments] == ["00008", "00007", "00009", "00003", "0000a"]
    assert post(news, "next").id == f"{page_id}0000b"


def test_the_number_of_queries_is_fixed(news):
    tops = [plant(news, [None], f"p{number}")[0] for number in range(10)]
    costs = []
    for parents in tops[:1], tops * 10:
        with CaptureQueriesContext(connection) as sent:
            bulk_insert([NewComment(page_id=top.page_id, parent=top.id) for top in parents])
        costs.append(len(sent))

    assert costs[0] == costs[1]


def test_a_graft_past_the_limits_adds_nothing(news, monkeypatch):
    monkeypatch.setattr(tree, "MAX_DEPTH", 3)

    with pytest.raises(BadInput, match="3 replies deep"):
        plant(news, [None, 0, 1, 2])
    assert not Comment.objects.exists()
