"""Processes die by SIGKILL in the middle of their work. This one's server and viewers survive."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from functools import partial

import httpx
import psutil
import pytest
from django.db import connection

from benchmarks.harness import ROOT, START_SECONDS, family
from comments.access import get_comment
from comments.actions import start_merge, vote
from comments.screens import cache
from events.models import StoredEvent
from jobs.runner import run_due_jobs
from live.actions import create_video
from moderation.acts import Removal, undo
from moderation.models import LogEntry
from notifications.models import Notice, Subscription
from privacy.actions import delete_account
from signin.mail import digest_email
from tests.cast import as_object, set_rules
from tests.conftest import wait_until
from tests.hubbub.installs import send
from tests.shortcuts import act, post_live, post_nested
from tests.signin.mailbox import receive_mail
from tests.spine import checks


def stop(process):
    parent = psutil.Process(process.pid)
    parent.suspend()  # Or it might start another child.
    send(family(parent), signal.SIGKILL)
    process.wait()


@pytest.fixture
def start():
    """Runs one of tests.spine.dying on this process's database and Redis."""
    url, mark, query = os.environ["DATABASE_URL"].partition("?")
    database = f"{url.rpartition('/')[0]}/{connection.settings_dict['NAME']}{mark}{query}"
    with ExitStack() as stack:

        def run(*arguments, pass_fds=(), **environment):
            process = subprocess.Popen(
                [sys.executable, "-m", "tests.spine.dying", *map(str, arguments)],
                cwd=ROOT,
                env=os.environ | {"DATABASE_URL": database} | environment,
                pass_fds=pass_fds,
            )
            stack.callback(stop, process)

        yield run


@pytest.fixture
def video(news):
    set_rules(news, posts_per_minute=100_000)
    return create_video(site=news, title="Launch")


@pytest.fixture
def watch(server, anon, video):
    """Opens a thread and a feed, and returns a check that they and the cache catch up."""
    with ExitStack() as stack:

        def open_viewers():
            thread = stack.enter_context(closing(checks.ThreadViewer(server, anon, "p9")))
            feed = stack.enter_context(closing(checks.FeedViewer(server, video)))

            def check():
                thread.assert_catches_up()
                feed.assert_catches_up()
                return thread.shown, feed.shown

            return check

        yield open_viewers


def test_web_worker_dies_between_commit_and_publish(
    start, watch, anon, ana, lia, video, monkeypatch
):
    monkeypatch.setattr(cache, "FRESH_SECONDS", 600)
    listener = socket.create_server(("127.0.0.1", 0))
    with listener:
        start("web", listener.fileno(), pass_fds=[listener.fileno()])
        doomed = f"http://127.0.0.1:{listener.getsockname()[1]}"
    rude, chat = post_nested(ana.commenter, "Rude"), f"/videos/{video.id}/comments"
    catch_up = watch()

    def send_to_doomed(client, method, path, **options):
        with pytest.raises((httpx.RemoteProtocolError, httpx.ReadError)):
            client.request(method, doomed + path, timeout=START_SECONDS, **options)
        return catch_up()

    thread, _ = send_to_doomed(ana, "PATCH", f"/comments/{rude.id}", json={"text": "Ruder"})
    assert thread == {rude.id: ("Ruder", False)}
    checks.assert_becomes(partial(checks.fetch_thread, anon, "p9"), thread.copy)

    once = {
        "json": {"site": "news.org", "page": "p9", "text": "Hi"},
        "headers": {"Idempotency-Key": "k"},
    }
    thread, _ = send_to_doomed(ana, "POST", "/comments", **once)
    assert set(thread) == {rude.id, as_object(ana.post("/comments", **once)).id}
    _, feed = send_to_doomed(ana, "POST", chat, **once)
    said = as_object(ana.post(chat, **once))
    assert feed == {said.id: "Hi", "pinned": None}

    assert rude.id not in send_to_doomed(lia, "POST", f"/comments/{rude.id}/remove")[0]
    checks.assert_becomes(partial(checks.fetch_thread, anon, "p9"), thread.copy)
    assert said.id not in send_to_doomed(lia, "POST", f"{chat}/{said.id}/remove")[1]


def test_celery_dies_in_each_sort_of_job_and_in_delivery(
    start, watch, news, anon, person, lia, video, settings, tmp_path
):
    settings.MAIL_ENABLED = True
    asker = person(news, "Ana", email="ana@example.org").commenter
    Subscription.objects.create(
        site=news,
        reader=asker,
        email_digest=digest_email(asker.email),
        confirmed=True,
        language="en",
    )
    question = post_nested(asker, "Remark to answer")
    banned, pardoned, erased = (person(news, name).commenter for name in ("Bob", "Pat", "Eve"))
    for number in range(6):
        for author in (banned, pardoned, erased):
            text = f"Remark {number} by {author.name}"
            post_nested(author, text)
            post_nested(author, text, "old")
            post_live(author, video, text)
    vote(commenter=erased, comment=question, value=1, address="")
    ban = act("ban", lia.commenter, person=pardoned, remove=Removal.ALL)
    run_due_jobs(seconds=30)
    catch_up = watch()

    post_nested(lia.commenter, "Remark in answer", parent=question.id)
    undo(moderator=lia.commenter, entry=ban)
    act("ban", lia.commenter, person=banned, remove=Removal.ALL)
    delete_account(erased)
    old, new = (post_nested(asker, "Remark to move", page).page for page in ("old", "new"))
    assert not start_merge(source=old, target=new)
    with receive_mail() as mailbox:
        start("celery", tmp_path, EMAIL_URL=f"smtp://{mailbox.host}:{mailbox.port}")
        wait_until(lambda: not checks.has_jobs(), START_SECONDS)
        wait_until(lambda: not StoredEvent.objects.exclude(pending=[]).exists(), START_SECONDS)
        wait_until(lambda: not Notice.objects.exclude(due=None).exists(), START_SECONDS)

    deaths = {"remove_batch", "restore_batch", "erase_batch", "merge_later", "thread-mail"}
    assert {mark.name for mark in tmp_path.iterdir()} == deaths
    assert [mail.text.count("Remark in answer") for mail in mailbox] == [1]
    thread, feed = catch_up()
    pardoned_texts = [f"Remark {number} by Pat" for number in range(6)]
    assert sorted(text for text, _ in thread.values()) == [
        *pardoned_texts,
        "Remark in answer",
        "Remark to answer",
    ]
    assert sorted(filter(None, feed.values())) == pardoned_texts
    moved = checks.fetch_thread(anon, "old").values()
    assert sorted(text for text, _ in moved) == [*pardoned_texts, *["Remark to move"] * 2]
    assert LogEntry.objects.filter(act="remove", author=banned).count() == 18
    assert get_comment(news.name, question.id).score == 0
    checks.assert_no_traces([(erased, set())])
    checks.assert_pages_sound()
