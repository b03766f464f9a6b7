from datetime import timedelta

import pytest
import time_machine
from django.db import transaction
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from events import cursor, delivery, log, registry
from events.cursor import LogCursor
from events.models import StoredEvent
from events.schemas import Event, EventType
from launcher.database import connect
from live.actions import create_video
from live.models import LiveComment
from tests.realtime.clients import Socket
from tests.shortcuts import post_live, run_workers


@pytest.fixture
def heard(monkeypatch):
    """The events that a worker subscriber has handled. It fails for the sites in `failing`."""

    class Heard(list):
        failing = ()

    def handle(events):
        if events[0].site_id in found.failing:
            raise ValueError
        found.extend(events)

    found = Heard()
    subscriber = registry.WorkerSubscriber(lambda event: event.type == "person.banned", handle)
    monkeypatch.setitem(registry.WORKER_SUBSCRIBERS, "test", subscriber)
    return found


@transaction.atomic
def append(site, name):
    log.append(Event(EventType.PERSON_BANNED, site.name, [name]))


def test_an_event_commits_with_its_change_or_not_at_all(news, heard):
    with pytest.raises(transaction.TransactionManagementError):
        log.append(Event(EventType.PERSON_BANNED, news.name))
    with transaction.atomic():
        append(news, "rolled-back")
        transaction.set_rollback(True)
    append(news, "kept")

    run_workers()
    run_workers()

    assert [event.ids for event in heard] == [["kept"]]


def test_a_site_whose_events_fail_holds_up_no_other(news, blog, heard, monkeypatch):
    monkeypatch.setattr(delivery, "BATCH_EVENTS", 2)
    for number in range(5):
        append(blog, f"b{number}")
        append(news, f"n{number}")

    heard.failing = [blog.name]
    run_workers()
    heard.failing = []
    run_workers()

    assert [event.ids[0] for event in heard] == [f"{s}{n}" for s in "nb" for n in range(5)]


def test_only_delivered_events_are_pruned(news, blog, heard):
    append(news, "delivered")
    run_workers()
    append(blog, "pending")
    log.prune()
    assert StoredEvent.objects.count() == 2

    for days, left in [(1, [["pending"]]), (31, [])]:
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            log.prune()
        assert list(StoredEvent.objects.values_list("ids", flat=True)) == left


def test_the_log_holds_no_words(news, ana, lia, write, kind):
    comment = write(news, "Confidential", kind, by=ana)
    ana.patch(comment.url, json={"text": "Confidential too"})
    lia.post(f"{comment.url}/ban", json={"reason": "Confidential", "remove_all": True})

    stored = str(list(StoredEvent.objects.values()))
    assert comment.id in stored
    assert not {"Confidential", "Ana", "Lia"} & set(stored.replace("'", " ").split())


@given(st.permutations(range(1, 12)), st.sets(st.integers(1, 11)), st.sets(st.integers(0, 10)))
def test_a_cursor_reads_each_id_once_in_any_order_of_commits(order, rolled_back, reads):
    place, committed, read = LogCursor(0), set(), []
    for step, event_id in enumerate(order):
        committed |= {event_id} - rolled_back
        if step in reads or step == len(order) - 1:
            for found in sorted(e for e in committed if e > place.last or e in place.gaps):
                place.advance(found, now=step)
                read.append(found)
            place.close_old_gaps(now=step)

    assert sorted(read) == sorted(committed)
    place.close_old_gaps(now=len(order) + cursor.GAP_SECONDS)
    assert not place.gaps


def test_an_event_that_commits_late_still_reaches_a_feed(news, ana, server, monkeypatch):
    monkeypatch.setattr(log, "publish_on_commit", lambda *_: None)
    video = create_video(site=news, title="Launch")
    viewer = Socket(f"{server}/videos/{video.id}/ws")
    viewer.read()
    late = LiveComment.objects.create(site=news, video=video, author=ana.commenter, text="Late")

    with connect() as other, other.transaction():
        other.execute(
            "INSERT INTO events_storedevent (site_id, type, ids, kind, place_id, data, pending)"
            " VALUES (%s, 'comment.published', %s, 'live', %s, '{}', '{}')",
            [news.name, [late.id], video.id],
        )
        post_live(ana.commenter, video, "Early")
        viewer.until_text("Early")

    assert viewer.until_text("Late").texts == ["Early", "Late"]
    viewer.close()
