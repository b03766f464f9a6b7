"""Everything at once, with messages that Redis loses and events that commit out of order."""

import os
import random
import sys
import threading
import time
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from psycopg.errors import DeadlockDetected

from comments.access import find_comments
from comments.screens import cache
from core.db import transactions
from core.refusals import Busy
from events import registry
from events.models import StoredEvent
from events.schemas import EventType
from live.actions import create_video
from moderation.history import find_undos
from moderation.models import UNDO, LogEntry, StaleFilter
from notifications.models import Notice, Watch
from posting.kinds import KINDS
from posting.posts import find_posts
from realtime import publish
from tests.cast import set_rules
from tests.conftest import wait_until
from tests.shortcuts import act, post_live, post_nested, run_workers
from tests.spine import checks, model
from tests.spine.crowd import MERGED_PAGES, WATCHED_PAGE, Crowd, at_once

FIRST_SEED = int(os.environ.get("HUBBUB_TEST_SEED", "0"))
RUNS = int(os.environ.get("HUBBUB_TEST_RUNS", "2"))
TURNS = 30


@pytest.fixture(autouse=True)
def as_another_process(monkeypatch):
    """The server learns of changes only as one that did not make them would."""
    monkeypatch.delitem(registry.TRANSACTION_SUBSCRIBERS, "own screens")


@pytest.fixture
def video(news):
    return create_video(site=news, title="Launch")


@pytest.fixture(params=range(FIRST_SEED, FIRST_SEED + RUNS))
def seed(request, monkeypatch):
    """Redis loses half of the messages, and some transactions linger after taking an event's id."""
    rng, send_message = random.Random(request.param), publish.publish

    def linger(_event):
        time.sleep(0.08)

    monkeypatch.setattr(
        publish, "publish", lambda *sent: rng.random() < 0.5 and send_message(*sent)
    )
    slow = registry.TransactionSubscriber(lambda _: rng.random() < 0.04, linger)
    monkeypatch.setitem(registry.TRANSACTION_SUBSCRIBERS, "slow", slow)
    return request.param


@pytest.fixture
def heard(monkeypatch, video):
    """The ids that a subscriber of each sort has handled, in transactions that committed."""
    heard = SimpleNamespace(in_transaction=[], in_worker=[])
    StoredEvent.objects.all().delete()

    def note(ids, events):
        transaction.on_commit(lambda: ids.extend(event.id for event in events))

    first = registry.TransactionSubscriber(bool, lambda event: note(heard.in_transaction, [event]))
    monkeypatch.setitem(registry.TRANSACTION_SUBSCRIBERS, "test", first)
    second = registry.WorkerSubscriber(bool, partial(note, heard.in_worker))
    monkeypatch.setitem(registry.WORKER_SUBSCRIBERS, "test", second)
    return heard


@pytest.fixture
def deadlocks(monkeypatch):
    """Their victims are only told to try again, like those of any long wait."""
    found = []

    class NotedBusy(Busy):
        def __init__(self):
            super().__init__()
            if isinstance(cause := getattr(sys.exception(), "__cause__", None), DeadlockDetected):
                found.append(cause)

    monkeypatch.setattr(transactions, "Busy", NotedBusy)
    return found


def run_beside_two_workers(tasks):
    is_over = threading.Event()

    def run():
        try:
            at_once(*tasks)
        finally:
            is_over.set()

    def work():
        while not is_over.wait(0.1):
            run_workers()
            connection.close()

    at_once(run, work, work)


def select_written(person_id):
    return [row for kind in KINDS.values() for row in kind.select(None).filter(author_id=person_id)]


def assert_cleared_stay_cleared():
    """What a standing ban took is visible only if a moderator has since brought it back."""
    bans = list(LogEntry.objects.filter(act="ban", reason="remove_all"))
    for ban in set(bans) - set(find_undos(bans)):
        later = LogEntry.objects.filter(id__gt=ban.pk, act__in=["approve", "restore", UNDO])
        keys = later.exclude(revision=None).values_list("post_key", flat=True)
        brought_back = set(find_posts(None, keys).values())
        for row in select_written(ban.author_id):
            assert row.state != "visible" or row.created > ban.created or row in brought_back


def assert_real_subscribers_drained():
    assert not StoredEvent.objects.exclude(pending=[]).exists()
    new = StoredEvent.objects.filter(type=EventType.COMMENT_PUBLISHED, kind="nested")
    ids = [each for event in new if event.data.get("change") != "again" for each in event.ids]
    topics = Notice.objects.filter(kind=Notice.Kind.NEW).values_list("topic", flat=True)
    assert set(find_comments(None, topics).values()) == set(find_comments(None, ids).values())
    if LogEntry.objects.filter(act__in=["approve", "restore", "spam", UNDO]).exists():
        assert StaleFilter.objects.exists()


def test_everything_at_once(
    seed,
    news,
    video,
    server,
    anon,
    person,
    guest,
    staff,
    heard,
    deadlocks,
    settings,
    monkeypatch,
    caplog,
):
    monkeypatch.setattr(cache, "FRESH_SECONDS", 0.5)  # How long a new comment may wait.
    settings.MAIL_ENABLED = True
    Watch.objects.create(site=news, account=staff(news, "owner").account, choice="every")
    rules = {"held_words": model.HELD_WORD, "reports_to_hold": model.REPORTS_TO_HOLD}
    set_rules(news, posts_per_minute=100_000, **rules)
    readers = [person(news, "Ana"), person(news, "Cyril"), guest(news, "Gus", "127.0.0.2")]
    leaver = person(news, "Leo")
    moderators = [person(news, name, role="moderator") for name in ("Lia", "Mia")]
    hecklers = [person(news, f"Heckler{letter}") for letter in "ABCD"]
    crowd = Crowd(video, seed)
    for client, page in zip(
        [*readers, leaver] * 2, [WATCHED_PAGE, *MERGED_PAGES] * 2, strict=False
    ):
        crowd.comments.append(crowd.post(client, page))
    tasks = [partial(crowd.take_part, client, TURNS) for client in readers + moderators]
    tasks += [partial(crowd.leave, leaver, TURNS), partial(crowd.heckle, hecklers, moderators[0])]

    with (
        closing(checks.ThreadViewer(server, anon, WATCHED_PAGE)) as thread,
        closing(checks.FeedViewer(server, video)) as feed,
    ):
        checks.assert_becomes(partial(checks.fetch_thread, anon, WATCHED_PAGE), thread.load)
        thread.shown = thread.load()
        run_beside_two_workers(tasks)
        assert deadlocks == []
        assert [each.exc_info for each in caplog.records if each.exc_info] == []
        wait_until(lambda: run_workers() or not checks.has_jobs())
        thread.assert_catches_up()
        feed.assert_catches_up()

    for page in [WATCHED_PAGE, *MERGED_PAGES]:
        checks.assert_becomes(
            partial(checks.fetch_thread, anon, page), partial(checks.load_thread, page)
        )
    checks.assert_pages_sound()
    assert_cleared_stay_cleared()
    for heckler in hecklers[::2]:
        assert {row.state for row in select_written(heckler.commenter.id)} == {"removed"}
    erased = [(each.commenter, set()) for each in hecklers[1::2]]
    if_banned = {"sites_commenter", "sites_addresshold"}
    checks.assert_no_traces([*erased, (leaver.commenter, if_banned)])
    stored = sorted(StoredEvent.objects.values_list("id", flat=True))
    assert sorted(heard.in_transaction) == sorted(heard.in_worker) == stored
    assert_real_subscribers_drained()


def test_a_change_that_commits_after_later_ones_reaches_everyone(
    server, anon, ana, lia, video, heard, monkeypatch
):
    monkeypatch.setattr(publish, "publish", lambda *_: None)
    monkeypatch.setattr(cache, "FRESH_SECONDS", 600)
    rude = post_nested(ana.commenter, "Something rude")
    has_appended, was_overtaken = threading.Event(), threading.Event()

    @transaction.atomic
    def commit_late():
        act("remove", lia.commenter, rude)
        post_live(lia.commenter, video, "Begun first")
        has_appended.set()
        assert was_overtaken.wait(30)

    def overtake():
        assert has_appended.wait(30)
        later = post_live(ana.commenter, video, "Committed first")
        wait_until(lambda: later.id in feed.look())
        run_workers()
        was_overtaken.set()

    with (
        closing(checks.ThreadViewer(server, anon, "p9")) as thread,
        closing(checks.FeedViewer(server, video)) as feed,
    ):
        assert list(thread.shown) == [rude.id]
        at_once(commit_late, overtake)
        thread.assert_catches_up()
        feed.assert_catches_up()

    checks.assert_becomes(partial(checks.fetch_thread, anon, "p9"), dict)
    run_workers()
    assert sorted(heard.in_worker) == sorted(StoredEvent.objects.values_list("id", flat=True))
