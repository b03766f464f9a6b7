from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from core.refusals import BadInput
from live import tasks
from live.actions import follows, videos
from live.models import Video
from posting.posts import set_state
from tests.shortcuts import pin, run_workers

NEW = {"site": "news.org", "title": "Launch"}


def test_only_a_moderator_makes_a_video_and_only_on_her_site(anon, ana, lia, tom):
    assert [who.post("/videos", json=NEW).status_code for who in (anon, ana, tom)] == [
        401,
        403,
        403,
    ]

    made = lia.post("/videos", json=NEW)

    assert (made.status_code, Video.objects.count()) == (201, 1)
    shown = anon.get(f"/videos/{made.json()['id']}").json()
    assert shown.items() >= (NEW | {"state": "live", "hearts": 0}).items()


@pytest.mark.parametrize(
    "bad",
    [
        {"title": ""},
        {"title": "a\x00b"},
        {"media_url": "javascript:alert(1)"},
        {"media_url": "ftp://news.org/show.mp4"},
        {"starts_at": "soon"},
        {"starts_at": "9999-12-31T23:59:59-12:00"},
        {"slow_seconds": -1},
        {"media_offset": 2**40},
    ],
)
def test_bad_settings_change_nothing(lia, video, bad):
    assert lia.post("/videos", json=NEW | bad).status_code == 400
    assert lia.patch(f"/videos/{video.id}", json=bad).status_code == 400
    assert Video.objects.get().version == 0


def test_a_show_is_scheduled_then_live_then_ended(ana, lia, viewer):
    starts_at = timezone.now() + timedelta(minutes=10)
    made = lia.post("/videos", json=NEW | {"starts_at": starts_at.isoformat()}).json()
    watching, url = viewer(Video.objects.get(id=made["id"])), f"/videos/{made['id']}"

    def post():
        return ana.post(f"{url}/comments", json={"text": "Hi"}).json().get("code")

    tasks.start_due_videos()
    assert (watching.greeting["video"]["state"], post()) == ("scheduled", "not_started")

    with time_machine.travel(starts_at):
        tasks.start_due_videos()
    assert (watching.next("video")["state"], post()) == ("live", None)

    assert lia.patch(url, json={"state": "ended"}).status_code == 200
    assert (watching.next("video")["state"], post()) == ("ended", "ended")


def test_viewers_learn_the_rules_in_force(ana, lia, tom, video, viewer):
    watching, url = viewer(), f"/videos/{video.id}"

    statuses = [who.patch(url, json={"raid": True}).status_code for who in (ana, tom, lia)]

    assert statuses == [403, 404, 200]
    assert watching.next("video") == {"slow_seconds": 10, "members_only": True}


def test_a_pin_replaces_the_last_and_greets_late_joiners(ana, say, viewer):
    first, second, watching = say(ana, "First"), say(ana, "Second"), viewer()

    assert [pin(first), pin(first)] == [True, False]
    assert watching.next("pinned")["id"] == first.id
    assert [pin(second), pin(first, False)] == [True, False]
    assert watching.next("pinned")["id"] == viewer().greeting["pinned"]["id"] == second.id
    assert pin(second, False)
    assert watching.next("pinned") is None

    set_state(first, "removed")
    with pytest.raises(BadInput):
        pin(first)


def test_following(ana, cy, lia, tom, monkeypatch):
    monkeypatch.setattr(follows, "MAX_FOLLOWS", 1)

    statuses = [
        ana.put(f"/follows/{who.commenter.id}").status_code for who in (ana, tom, cy, cy, lia)
    ]

    assert statuses == [400, 404, 204, 204, 400]
    assert ana.get("/follows").json() == {"users": [cy.commenter.id]}
    assert cy.get("/follows").json() == {"users": []}
    assert ana.delete(f"/follows/{cy.commenter.id}").status_code == 204
    assert ana.get("/follows").json() == {"users": []}


def test_a_scheduled_video_that_loses_its_time_starts(lia):
    body = {"site": "news.org", "title": "Eclipse", "starts_at": "2999-01-01T00:00:00Z"}
    url = f"/videos/{lia.post('/videos', json=body).json()['id']}"

    assert lia.patch(url, json={"title": "Later"}).json()["state"] == "scheduled"
    assert lia.patch(url, json={"starts_at": None}).json()["state"] == "live"


def test_a_large_video_goes_at_once_and_its_comments_in_batches(ana, anon, say, video, monkeypatch):
    monkeypatch.setattr(videos, "BATCH_COMMENTS", 2)
    for number in range(5):
        say(ana, f"Line {number}")

    videos.delete_video(video)

    assert (anon.get(f"/videos/{video.id}").status_code, video.comments.count()) == (404, 3)
    run_workers()
    assert not video.comments.exists()
