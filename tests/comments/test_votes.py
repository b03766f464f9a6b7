import pytest
from django.utils import timezone

from comments.models import Vote
from comments.tasks import forget_addresses
from sites.addresses import ADDRESS_LIFETIME
from tests.comments.helpers import refusal


@pytest.fixture
def comment(news, post, ana):
    return post(news, "Liftoff!", by=ana)


@pytest.fixture
def vote(comment):
    return lambda client, value: client.put(f"/comments/{comment.id}/vote", json={"value": value})


def test_one_vote_each_which_can_change(vote, news, read, cy, lia):
    votes = [(cy, 1), (cy, 1), (lia, 1), (cy, -1), (lia, 0), (lia, 0)]

    assert [vote(*cast).json()["score"] for cast in votes] == [1, 1, 2, 0, -1, -1]
    assert read(news).comments[0].score == -1


def test_who_cannot_vote(vote, comment, anon, ana, ben, cy, tom):
    assert refusal(vote(ana, 1)) == (403, "own_comment")
    assert refusal(vote(ben, 1)) == (403, "banned")
    assert refusal(vote(tom, 1)) == (404, "no_comment")
    assert refusal(vote(anon, 1)) == (401, "bad_token")
    ana.delete(f"/comments/{comment.id}")
    assert refusal(vote(cy, 1)) == (400, "gone")
    assert not Vote.objects.exists()


@pytest.mark.parametrize("value", [2, 0.5, True, None, "", [1]])
def test_a_vote_is_up_down_or_none(vote, cy, value):
    assert refusal(vote(cy, value)) == (400, "invalid")


def test_guests_gain_no_votes_by_new_tokens_or_new_addresses(vote, news, guest, client_for):
    first, second = guest(news, "Gus"), guest(news, "Gil")
    stranger = guest(news, "Gia", "127.0.0.3")

    assert vote(first, 1).json() == {"score": 1}
    for value in (1, -1):
        assert refusal(vote(second, value)) == (409, "address_voted")
    assert [vote(second, 0).json()["score"], vote(stranger, 1).json()["score"]] == [1, 2]
    assert [
        vote(c, 1).json()["score"] for c in (first, client_for(first.commenter, "127.0.0.2"))
    ] == [2, 2]


def test_a_voters_address_is_forgotten_in_time(vote, news, guest):
    vote(guest(news), 1)
    forget_addresses()
    assert Vote.objects.get().address_hash

    Vote.objects.update(created=timezone.now() - ADDRESS_LIFETIME)
    forget_addresses()
    assert Vote.objects.get().address_hash == ""
