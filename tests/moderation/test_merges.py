"""Whatever names a comment follows it through a merge, at once."""

import pytest

from comments import actions
from comments.actions import merging
from comments.models import Page
from moderation import tasks
from moderation.acts import undo
from moderation.models import LogEntry, Report
from tests.realtime.clients import Socket
from tests.shortcuts import act, run_workers
from tests.transfer.files import export, parse


def page_of(comment):
    return Page.objects.get(id=comment.row().page_id)


def merge(source, target):
    return actions.start_merge(source=page_of(source), target=page_of(target))


def test_reports_and_acts_follow_a_chain_of_merges(lia, ana, desk, news, write, read):
    reported, removed = write(news, "reported", page="a"), write(news, "removed", page="a")
    second, third = write(news, "second", page="b"), write(news, "third", page="c")
    ana.post(f"{reported.url}/report")
    removal = act("remove", lia.commenter, removed.row())

    merge(reported, second)
    merge(second, third)

    assert desk.listed() == ["reported"]
    assert [line["post_key"] for line in parse(export(news)) if line.get("type") == "report"] == [
        reported.row().key
    ]
    tasks.tidy_reports()
    ana.post(f"{reported.url}/report")
    assert Report.objects.count() == 1
    undo(moderator=lia.commenter, entry=removal)
    assert "removed" in read(news, "c").texts
    assert {entry.post_key for entry in LogEntry.objects.all()} == {removed.row().key}


@pytest.mark.parametrize("headers", [{}, {"Idempotency-Key": "k"}])
def test_the_same_post_on_both_pages_does_not_stop_a_merge(ana, news, read, headers):
    for page in "ab":
        body = {"site": news.name, "page": page, "text": "Same"}
        ana.post("/comments", json=body, headers=headers)
    source, target = Page.objects.order_by("created")

    actions.start_merge(source=source, target=target)

    assert read(news, "a").texts == ["Same", "Same"]


def test_a_large_merge_is_left_to_celery_and_done_once(news, write, read, monkeypatch):
    monkeypatch.setattr(merging, "MAX_COMMENTS_MERGED_AT_ONCE", 1)
    first, _, target = (write(news, text, page=text[0]) for text in ("a1", "a2", "b1"))

    assert [merge(first, target), merge(first, target)] == [False, False]
    assert read(news, "b").texts == ["b1"]
    run_workers()

    assert read(news, "b").texts == ["a1", "a2", "b1"]


def test_merging_into_a_closed_page_is_announced(staff, news, write, server):
    source, target = page_of(write(news, "a", page="a")), page_of(write(news, "b", page="b"))
    actions.update_page(target, closed=True)
    owner, url = staff(news, "owner"), f"/admin/comments/page/{source.id}/move/"
    sockets = [Socket(f"{server}/comments/ws?site=news.org&page={page}") for page in "ab"]

    assert "That page is closed" in owner.post(url, {"to": "b"}).text
    done = owner.post(url, {"to": "b", "merge_into": target.id}, follow=True)

    assert "That page is closed" in done.text
    for socket in sockets:
        assert socket.read() == {"merged": True, "closed": True, "count": 2}
        assert socket.close_code() == 1013
