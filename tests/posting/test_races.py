"""What happens to an author between a post's checks and its commit."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError

from comments.models import Comment, Page, Vote
from live.actions import create_video, update_video
from live.models import LiveComment, Video
from moderation.acts import Removal
from posting import checks, pipeline
from privacy.actions import delete_account
from sites.models import Commenter
from tests.locks import count_waiters, locked
from tests.realtime.clients import Socket
from tests.shortcuts import act, run_workers


@pytest.fixture
def send(news, kind):
    video = create_video(site=news, title="Launch")
    url = {"nested": "/comments", "live": f"/videos/{video.id}/comments"}[kind]

    def post(client, text="Just in time", **headers):
        body = {"site": news.name, "page": "p9", "text": text}
        return client.post(url, json=body, headers=headers)

    return post


@pytest.mark.parametrize(("what", "code"), [("ban", "banned"), ("erase", "bad_token")])
def test_a_post_in_flight_is_stopped(ana, cy, lia, send, monkeypatch, what, code):
    judge = checks.judge

    def interrupted(*arguments):
        monkeypatch.setattr(checks, "judge", judge)
        judge(*arguments)
        if what == "ban":
            act("ban", lia.commenter, person=ana.commenter, remove=Removal.ALL)
        else:
            delete_account(ana.commenter)

    monkeypatch.setattr(checks, "judge", interrupted)

    assert send(ana).json()["code"] == code
    assert [model.objects.count() for model in (Comment, LiveComment, Page)] == [0, 0, 0]
    assert send(cy).status_code == 201


@pytest.mark.parametrize("write_", ["post", "vote"])
def test_a_write_that_waits_for_a_page_leaves_nothing_of_an_erased_author(
    ana, client_for, news, post, read, wait_for, write_
):
    first = post(news, "First")
    requests = {
        "post": ("POST", "/comments", {"site": news.name, "page": "p9", "text": "Mine"}),
        "vote": ("PUT", f"/comments/{first.id}/vote", {"value": 1}),
    }
    method, url, body = requests[write_]

    with ThreadPoolExecutor(1) as pool:
        with locked(Page.objects.get()):
            answer = pool.submit(client_for(ana.commenter).request, method, url, json=body)
            wait_for(count_waiters)
            delete_account(ana.commenter)
        assert answer.result().status_code in {401, 503}

    assert (read(news).texts, Vote.objects.count()) == (["First"], 0)


def test_posts_that_race_a_ban_do_not_outlive_it(lia, person, client_for, news, send):
    for _ in range(5):
        author = person(news).commenter
        clients = [client_for(author) for _ in range(3)]
        with ThreadPoolExecutor(3) as pool:
            pool.map(send, clients, "abc")
            act("ban", lia.commenter, person=author, remove=Removal.ALL)
    run_workers()

    for model in (Comment, LiveComment):
        assert not model.objects.filter(state="visible").exists()


def test_only_a_published_comment_ends_being_a_newcomer(ana, news, post, send):
    post(news, "First")
    Page.objects.update(closed=True)
    update_video(Video.objects.get(), raid=True)

    answer = send(ana).json()

    assert answer.get("code", answer.get("state")) in {"closed", "held"}
    assert Commenter.objects.get(id=ana.commenter.id).is_newcomer


def test_a_post_whose_commit_is_not_acknowledged_is_sent_once(ana, news, server, monkeypatch):
    video = create_video(site=news, title="Launch")
    viewer, commit = Socket(f"{server}/videos/{video.id}/ws"), pipeline._commit

    def lose_the_answer(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr("events.log.publish_on_commit", lambda *_: None)
            commit(*arguments)
        monkeypatch.setattr(pipeline, "_commit", commit)
        raise OperationalError

    def send(text, key):
        url = f"/videos/{video.id}/comments"
        return ana.post(url, json={"text": text}, headers={"Idempotency-Key": key})

    monkeypatch.setattr(pipeline, "_commit", lose_the_answer)
    assert [send("Once", "k").status_code, send("Once", "k").status_code] == [503, 201]

    viewer.until_text("Once")
    send("After", "another")
    assert viewer.until_text("After").texts == ["Once", "After"]
    viewer.close()
