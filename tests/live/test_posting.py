from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from core.db.sharding import update
from live import actions
from live.actions import saving
from live.feed import rating
from live.kind import LIVE
from live.models import LiveComment
from posting.drafts import Draft
from posting.pipeline import post_comments
from tests.cast import set_rules
from tests.shortcuts import post_live


@pytest.fixture
def send(video):
    def post(client, text="Liftoff!", **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return client.post(f"/videos/{video.id}/comments", json={"text": text}, headers=headers)

    return post


def refusal(response):
    return response.status_code, response.json()["code"]


def test_a_comment_is_saved_before_its_answer(ana, send, video):
    response = send(ana, " Lift\x00off!\r\n<b>Go</b> ")

    saved = video.comments.get()
    assert (response.status_code, response.json()) == (
        201,
        {"id": saved.id, "state": "visible", "revision": 0},
    )
    assert (saved.text, saved.author_name) == ("Liftoff! <b>Go</b>", "Ana")


def test_refusals_save_nothing(anon, ana, ben, tom, send, video):
    assert refusal(send(anon)) == (401, "bad_token")
    assert refusal(send(anon, Authorization="Bearer nonsense")) == (401, "bad_token")
    assert refusal(send(ben)) == (403, "banned")
    assert refusal(send(tom)) == (404, "unknown_video")
    assert refusal(send(ana, Origin="https://blog.net")) == (403, "wrong_origin")
    assert refusal(send(ana, " ")) == (400, "empty")
    assert refusal(send(ana, "x" * (video.site.max_live_length + 1))) == (400, "too_long")
    assert refusal(send(ana, 5)) == (400, "invalid")
    assert refusal(send(ana, Idempotency_Key="k" * 300)) == (400, "invalid")
    surrogate = ana.post(f"/videos/{video.id}/comments", content=rb'{"text": "\ud800"}')
    assert surrogate.status_code == 400
    assert ana.post("/videos/nope/comments", json={"text": "Hi"}).status_code == 404
    assert not LiveComment.objects.exists()


def test_one_bad_post_does_not_fail_its_batch(ana, cy, ben, video):
    sent = [(ana, "one"), (ben, "banned"), (cy, ""), (cy, "two")]

    answers = post_comments(LIVE, video.id, [Draft(who.commenter, text) for who, text in sent])

    outcomes = [getattr(answer, "code", None) or answer.text for answer in answers]
    assert outcomes == ["one", "banned", "empty", "two"]
    assert video.comments.count() == 2


def test_a_batch_costs_the_same_queries_whatever_its_size(person, news, video):
    def count_queries(size):
        batch = [Draft(person(news).commenter, f"n{size} {n}") for n in range(size)]
        with CaptureQueriesContext(connection) as queries:
            post_comments(LIVE, video.id, batch)
        return len(queries)

    assert count_queries(1) == count_queries(20)
    assert video.comments.count() == 21


def test_a_repeated_key_returns_the_first_answer_before_any_limit(ana, cy, news, send, video):
    set_rules(news, posts_per_minute=1)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: send(ana, Idempotency_Key="k").json(), range(4)))
    assert send(ana, Idempotency_Key="other").status_code == 429
    assert send(cy, Idempotency_Key="k").json() != answers[0]
    actions.end_video(video)

    assert [*answers, send(ana, Idempotency_Key="k").json()] == [answers[0]] * 5
    assert video.comments.count() == 2


def before_saving(monkeypatch, interruption):
    """Have something happen in another process between a batch's checks and its insert."""
    score = saving.score

    def interrupted(*arguments):
        monkeypatch.setattr(saving, "score", score)
        interruption()
        score(*arguments)

    monkeypatch.setattr(saving, "score", interrupted)


def test_a_retry_that_overtakes_its_original_posts_once(ana, cy, video, monkeypatch):
    before_saving(monkeypatch, lambda: post_live(ana.commenter, video, "Once", key="k"))
    drafts = [Draft(ana.commenter, "Once", idempotency_key="k"), Draft(cy.commenter, "Also")]

    answers = post_comments(LIVE, video.id, drafts)

    assert {each.id: each.text for each in answers} == dict(
        video.comments.values_list("id", "text")
    )
    assert video.comments.count() == 2


def test_repeats_and_floods_are_rated_low(ana, cy, lia, say):
    first, repeat = say(ana, "What a launch"), say(cy, "WHAT A LAUNCH!!")
    flood = [say(ana, f"Stage {number} is away") for number in range(3)]

    assert repeat.rating <= rating.BEST_REPEAT < flood[2].rating < flood[1].rating
    assert first.rating == flood[1].rating
    assert say(lia, "What a launch").rating == rating.STAFF


def test_certain_spam_is_saved_but_kept_from_everyone(guest, news, ana, send, say, viewer, video):
    watching = viewer()
    text = (
        "Earn $900 a day [url=http://bit.ly/x?ref=1] www.a.ru www.b.ru c(dot)com"
        " whatsapp +12345678901 me@cash.ru"
    )

    assert send(guest(news), text).json()["state"] == "removed"

    say(ana, "After")
    assert watching.until_text("After").texts == ["After"]
    assert video.comments.get(text=text).state == "spam"


def test_slow_mode_spares_the_staff(ana, cy, lia, send, video):
    actions.update_video(video, slow_seconds=30)
    assert send(ana, "").status_code == 400

    assert [send(who).status_code for who in (ana, cy, lia, lia)] == [201] * 4
    slowed = send(ana)
    assert refusal(slowed) == (429, "slow_mode")
    assert 20 < int(slowed.headers["Retry-After"]) <= 30

    actions.update_video(video, slow_seconds=0)
    assert send(ana).status_code == 201


def test_signed_in_only(ana, guest, news, send, video):
    actions.update_video(video, members_only=True)

    assert refusal(send(guest(news))) == (403, "members_only")
    assert send(ana).status_code == 201


def test_the_raid_switch_is_undone_by_itself(ana, cy, guest, news, send, video):
    update(ana.commenter, created=timezone.now() - timedelta(days=1))
    actions.update_video(video, raid=True)

    assert refusal(send(guest(news))) == (403, "members_only")
    assert [send(ana).json()["state"], send(cy).json()["state"]] == ["visible", "held"]
    assert refusal(send(ana)) == (429, "slow_mode")

    actions.update_video(video, raid=False)
    assert [send(who).json()["state"] for who in (ana, cy, guest(news))] == ["visible"] * 3


@pytest.mark.parametrize(
    ("change", "code"), [(actions.delete_video, "unknown_video"), (actions.end_video, "ended")]
)
def test_a_post_in_flight_does_not_outlive_its_show(ana, send, video, monkeypatch, change, code):
    before_saving(monkeypatch, lambda: change(video))

    assert (send(ana).json()["code"], LiveComment.objects.count()) == (code, 0)
