import asyncio
import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest
from django.db import connection, transaction
from django.utils.timezone import now
from hypothesis import given
from hypothesis import strategies as st

from core import redis
from core.redis import get_redis
from core.refusals import TooFast
from live import actions, tasks
from live.consumers import video_group
from live.hearts import counters, taps
from live.models import Video
from tests.locks import locked
from tests.realtime.clients import serving


@pytest.fixture
def tap(anon, video):
    return lambda at="", **body: anon.post(f"{at}/videos/{video.id}/hearts", json=body or None)


@pytest.fixture
def any_time(monkeypatch):
    """Lets ticks follow each other without waiting for their second."""
    monkeypatch.setattr(counters, "take_turn", lambda job, seconds: True)


def stored(video):
    return Video.objects.get(id=video.id).hearts


def flush(video, count, sequence):
    """A web process hands its tally to Redis."""

    async def add():
        await counters.add_hearts(writer="web", sequence=sequence, hearts={video.id: count})
        await redis.close()

    asyncio.run(add())


def test_taps_become_one_count(anon, tap, video, viewer, wait_for):
    watching = viewer()

    answers = [tap(), tap(count=6), tap(count=10**30)]

    assert [(each.status_code, each.json()["count"]) for each in answers] == [
        (202, 1),
        (202, 6),
        (202, taps.MAX_PER_REQUEST),
    ]
    wait_for(lambda: get_redis().hget(f"live:tally:{video.id}", "taps") == b"57")
    tasks.store_hearts()
    assert watching.next("hearts") == {"delta": 57, "total": 57}
    assert anon.get(f"/videos/{video.id}").json()["hearts"] == 57
    assert viewer().greeting["hearts"] == {"delta": 0, "total": 57}


def test_refused_taps(anon, news, tap, video):
    ended = actions.create_video(site=news, title="Over")
    actions.end_video(ended)
    foreign = {"Origin": "https://blog.net"}

    assert [tap(count=count).status_code for count in (0, -1, 1.5, "2", None)] == [400] * 5
    assert anon.post(f"/videos/{video.id}/hearts", headers=foreign).status_code == 403
    assert anon.post(f"/videos/{ended.id}/hearts").status_code == 403
    assert anon.post("/videos/nope/hearts").status_code == 404


def test_a_client_is_limited_but_not_its_neighbours(tap):
    answers = [tap(count=40, client="a") for _ in range(4)]

    assert [each.json().get("count") for each in answers] == [40, 40, 20, None]
    assert (answers[3].status_code, "Retry-After" in answers[3].headers) == (429, True)
    assert tap(count=40, client="b").status_code == 202


def test_an_address_is_limited_whatever_its_clients_are_called():
    limits = taps.TapLimits()

    def take(client, address="a", now=1.0):
        return limits.take(50, client=client, address=address, per_address=12, now=now)

    assert [take("x"), take(""), take("x", "b")] == [50, 10, 50]
    with pytest.raises(TooFast):
        take("y")
    assert take("y", now=1.0 + taps.WINDOW_SECONDS) == 50


def test_a_tick_writes_once_and_an_idle_video_costs_nothing(
    video, any_time, django_assert_num_queries
):
    flush(video, 7, 1)

    with django_assert_num_queries(2) as queries:
        tasks.store_hearts()
    assert [query["sql"].split()[0] for query in queries] == ["SELECT", "UPDATE"]
    with django_assert_num_queries(0):
        tasks.store_hearts()


class Killed(Exception):
    pass


def die(*arguments):
    raise Killed


STEPS = ["tap", "resend", "tick", "die before telling", "die before settling", "lose redis"]


@given(st.lists(st.sampled_from(STEPS), max_size=12))
def test_the_total_is_exact_but_for_taps_that_only_redis_had(video, any_time, monkeypatch, steps):
    get_redis().flushdb()
    total, sequence, can_resend = stored(video), 0, False
    for step in [*steps, "tick"]:
        before = stored(video)
        if step == "tap":
            total, sequence, can_resend = total + 3, sequence + 1, True
        if step in {"tap", "resend"}:
            if can_resend:
                flush(video, 3, sequence)
        elif step == "lose redis":
            get_redis().flushdb()
            total, can_resend = before, False
        else:
            with monkeypatch.context() as patch, suppress(Killed):
                if step == "die before telling":
                    patch.setattr(tasks, "publish", die)
                elif step == "die before settling":
                    patch.setattr(counters, "settle_hearts", die)
                tasks.store_hearts()
        assert before <= stored(video) <= total
    assert stored(video) == total


def test_counting_goes_on_after_redis_returns_from_an_old_snapshot(video, any_time):
    flush(video, 5, 1)
    tasks.store_hearts()
    Video.objects.update(hearts=1000)

    for sequence in (2, 3):
        flush(video, 4, sequence)
        tasks.store_hearts()

    assert stored(video) == 1004


@pytest.fixture
def celery(tmp_path):
    """Starts real Celery processes on the test's database."""
    url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{connection.settings_dict['NAME']}")
    environment = os.environ | {"DATABASE_URL": url.geturl(), "CELERY_SKIP_CHECKS": "1"}
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "celery", "--app=hubbub.celery", "--quiet", *arguments]
            process = stack.enter_context(subprocess.Popen(command, env=environment))
            stack.callback(process.kill)
            return process

        yield start


def is_a_tick_waiting():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_stat_clear_snapshot()")
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity"
            " WHERE wait_event_type = 'Lock' AND query LIKE '%UPDATE live_video SET hearts%'"
        )
        return cursor.fetchone()


def test_two_web_workers_two_beats_and_a_worker_killed_mid_tick(
    celery, tap, video, viewer, wait_for
):
    worker = ["worker", "--queues=ticks", "--pool=solo", "--without-mingle", "--without-gossip"]
    doomed = celery(*worker, "--hostname=doomed")
    for _ in range(2):
        celery("beat")
    watching, accepted = viewer(), 0

    with serving("hubbub.asgi:application") as other, get_redis().pubsub() as channel:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("LOCK live_video IN SHARE MODE")
            accepted += tap(count=5).json()["count"] + tap(other, count=7).json()["count"]
            wait_for(is_a_tick_waiting, 90)
            doomed.kill()
        celery(*worker, "--hostname=heir")
        wait_for(lambda: not counters.list_tapped(), 90)

        channel.subscribe(f"hubbub__group__{video_group(video.id)}")
        began, told = int(time.time()), 0
        while told < 3:
            accepted += tap().json()["count"] + tap(other, count=2).json()["count"]
            told += bool(channel.get_message(ignore_subscribe_messages=True, timeout=0.05))
        assert told <= int(time.time()) - began + 1

    wait_for(lambda: stored(video) >= accepted)
    watching.until(
        lambda _: sum(f["hearts"]["delta"] for f in watching.frames if "hearts" in f) >= accepted
    )
    assert watching.frames[-1]["hearts"]["total"] == stored(video) == accepted


def test_a_locked_video_delays_no_others_hearts_or_start(blog, video, monkeypatch):
    monkeypatch.setattr(counters, "take_turn", lambda job, seconds: True)
    other = actions.create_video(site=blog, title="Other")
    due = [actions.create_video(site=blog, title=title) for title in ("Locked", "Free")]
    Video.objects.filter(pk__in=[v.pk for v in due]).update(state="scheduled", starts_at=now())
    flush(video, 4, 1)
    flush(other, 7, 2)

    with locked(video, due[0]):
        tasks.store_hearts()
        tasks.start_due_videos()
        assert (stored(video), stored(other)) == (0, 7)
        assert [each.title for each in Video.objects.filter(state="scheduled")] == ["Locked"]
    tasks.store_hearts()

    assert stored(video) == 4
