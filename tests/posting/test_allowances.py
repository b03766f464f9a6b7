"""Rate limits: whom they count, and what a refusal costs."""

import pytest

from comments import markup
from live.actions import create_video
from posting import intake
from sites import bans
from tests.cast import set_rules


@pytest.fixture
def video(news):
    return create_video(site=news, title="Launch")


@pytest.fixture
def send(news, video, kind):
    """The code of a refusal, or the state of the comment."""
    url = {"nested": "/comments", "live": f"/videos/{video.id}/comments"}[kind]
    numbers = iter(range(1000))

    def post(client, text="Comment {}", **more):
        body = {"site": news.name, "page": "p9", "text": text.format(next(numbers)), **more}
        answer = client.post(url, json=body).json()
        return answer.get("code") or answer["state"]

    return post


def test_refusals_use_no_allowance(news, guest, send):
    set_rules(news, posts_per_minute=2, guests_per_address=2, banned_words="darn")
    gus, neighbour = guest(news), guest(news, "Flo")

    assert [send(gus, text) for text in ("", "darn", "x" * 5001)] == [
        *("empty", "banned_word", "too_long")
    ]
    assert [send(gus) for _ in range(6)] == ["visible"] * 2 + ["too_fast"] * 4
    assert [send(neighbour), send(neighbour)] == ["visible"] * 2


def test_an_owner_raises_the_address_allowance_alone(news, guest, send):
    set_rules(news, posts_per_minute=1)
    guests = [guest(news, f"Gus {number}") for number in range(5)]
    assert [send(each) for each in guests] == ["visible"] * 3 + ["shared_address"] * 2

    set_rules(news, guests_per_address=90)

    assert [send(each) for each in guests] == ["too_fast"] * 3 + ["visible"] * 2


def test_staff_have_no_limit(news, lia, send):
    set_rules(news, posts_per_minute=1)

    assert {send(lia) for _ in range(3)} == {"visible"}


@pytest.mark.parametrize("kind", ["live"])
def test_slow_mode_follows_the_address(news, guest, lia, video, send):
    lia.patch(f"/videos/{video.id}", json={"slow_seconds": 300})

    assert [send(guest(news)) for _ in range(5)] == ["visible"] * 3 + ["shared_address"] * 2
    assert send(guest(news, "Flo", "127.0.0.2")) == "visible"


@pytest.mark.parametrize("kind", ["nested"])
def test_nothing_is_rendered_for_a_post_that_will_be_refused(
    news, ana, ben, cy, post, send, monkeypatch
):
    set_rules(news, posts_per_minute=1)
    gone = post(news, "Gone", by=ana)
    ana.delete(f"/comments/{gone.id}")
    monkeypatch.delattr(markup, "render")

    assert [send(ben), send(ana), send(cy, parent=gone.id)] == ["banned", "too_fast", "gone"]


def test_refusals_are_limited_too(news, guest, send, monkeypatch):
    monkeypatch.setattr(intake, "REFUSALS_PER_TOKEN", 3)
    monkeypatch.setattr(intake, "REFUSAL_DELAY_SECONDS", 0.01)
    gus, neighbour = guest(news), guest(news, "Flo")
    gus.commenter.address_hash = ""
    bans.ban(gus.commenter)

    assert [send(gus) for _ in range(3)] == ["banned"] * 3
    with monkeypatch.context() as patch:
        patch.delattr(intake, "get_commenters")
        assert send(gus) == "too_fast"
    assert [send(neighbour, text) for text in ["", "", "{}"] * 2] == [
        "empty",
        "empty",
        "visible",
    ] * 2
