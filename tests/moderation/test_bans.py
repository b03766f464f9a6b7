from datetime import timedelta

import pytest
from django.utils import timezone

from comments.models import Page
from core.db import transactions
from jobs.models import BatchJob
from live.models import LiveComment
from moderation.acts import Removal, sweeps, undo
from moderation.models import LogEntry
from privacy.actions import forget_ended_bans
from sites.models import FOR_GOOD, Commenter
from tests.cast import set_rules
from tests.locks import locked
from tests.moderation.conftest import logged
from tests.shortcuts import act, run_workers


def banned_until(client):
    return Commenter.objects.get(id=client.commenter.id).banned_until


def test_the_longer_ban_stands_unless_it_is_shortened_on_purpose(lia, ana, news, write, kind):
    url = f"{write(news, 'rude', kind, by=ana).url}/ban"
    lia.post(url)

    assert lia.post(url, json={"minutes": 5}).status_code == 204
    assert (banned_until(ana), len(LogEntry.objects.filter(act="ban"))) == (FOR_GOOD, 1)

    lia.post(url, json={"minutes": 5, "shorten": True})
    assert banned_until(ana) < timezone.now() + timedelta(minutes=6)
    undo(moderator=lia.commenter, entry=LogEntry.objects.filter(act="ban").latest("id"))
    assert banned_until(ana) == FOR_GOOD


def test_a_time_out_sent_twice_is_one_ban_and_a_longer_one_another(lia, ana, news, write):
    url = f"{write(news, 'rude', by=ana).url}/ban"

    for minutes in (5, 5, 60):
        lia.post(url, json={"minutes": minutes})

    assert [act for _, act, _ in logged()] == ["ban", "ban"]
    assert banned_until(ana) > timezone.now() + timedelta(minutes=59)


def test_a_ban_from_a_held_comment_is_undone_whole(lia, ana, news, write, kind):
    set_rules(news, hold_all=True)
    held = write(news, "rude", kind, by=ana)

    lia.post(f"{held.url}/ban", json={"remove_comment": True})
    assert held.state() == "removed"
    undo(moderator=lia.commenter, entry=LogEntry.objects.get(act="ban"))

    assert (held.state(), held.row().reason, banned_until(ana)) == ("held", "all", None)


def test_a_large_ban_holds_at_once_and_celery_finishes_it(lia, ana, news, write, monkeypatch):
    monkeypatch.setattr(sweeps, "BATCH_POSTS", 2)
    monkeypatch.setattr(sweeps, "BATCHES_AT_ONCE", 2)
    said = [write(news, f"line {number}", "live", by=ana) for number in range(7)]

    entry = act("ban", lia.commenter, person=ana.commenter)

    assert (banned_until(ana), entry.swept) == (FOR_GOOD, 7)
    assert [each.state() for each in said] == ["visible"] * 5 + ["removed"] * 2
    run_workers()
    assert {each.state() for each in said} == {"removed"}
    assert not BatchJob.objects.exists()


def test_an_undo_stops_a_ban_that_is_still_removing(lia, ana, news, write, monkeypatch):
    monkeypatch.setattr(sweeps, "BATCH_POSTS", 2)
    monkeypatch.setattr(sweeps, "BATCHES_AT_ONCE", 1)
    for number in range(5):
        write(news, f"line {number}", "live", by=ana)

    undo(moderator=lia.commenter, entry=act("ban", lia.commenter, person=ana.commenter))
    run_workers()

    assert set(LiveComment.objects.values_list("state", flat=True)) == {"visible"}


def test_a_locked_page_delays_neither_a_ban_nor_its_live_removals(
    lia, ana, news, write, monkeypatch
):
    monkeypatch.setattr(transactions, "LOCK_SECONDS", 0.05)
    nested, live = (write(news, "rude", each, by=ana) for each in ("nested", "live"))

    with locked(Page.objects.get()):
        assert lia.post(f"{nested.url}/ban", json={"remove_all": True}).status_code == 204
        assert (banned_until(ana), nested.state(), live.state()) == (FOR_GOOD, "visible", "removed")
    run_workers()

    assert nested.state() == "removed"


def test_what_is_written_after_a_ban_has_ended_is_not_its_business(
    lia, ana, news, write, monkeypatch
):
    monkeypatch.setattr(transactions, "LOCK_SECONDS", 0.05)
    before = write(news, "before", by=ana)
    with locked(Page.objects.get()):
        act("ban", lia.commenter, person=ana.commenter, remove=Removal.ALL)
    act("unban", lia.commenter, person=ana.commenter)
    after = write(news, "after", by=ana)

    run_workers()

    assert (before.state(), after.state()) == ("removed", "visible")


def test_a_banned_guests_new_token_does_not_vote(lia, ana, guest, news, write):
    comment = write(news, "fine")
    lia.post(f"{write(news, 'rude', by=guest(news)).url}/ban")

    def vote(client):
        return client.put(f"{comment.url}/vote", json={"value": 1}).json()

    assert vote(guest(news, "Gil"))["code"] == "address_held"
    assert [vote(ana), vote(guest(news, "Flo", "127.0.0.2"))] == [{"score": 1}, {"score": 2}]


def test_a_reported_guest_who_deletes_their_account_can_be_banned(
    lia, ana, guest, desk, news, write, kind
):
    gus = guest(news)
    rude, other = (write(news, text, kind, by=gus) for text in ("rude", "other"))
    ana.post(f"{rude.url}/report")
    gus.delete("/account")
    forget_ended_bans()

    assert desk.listed() == [""]
    assert (rude.row().author_name, other.row().author_id) == ("", None)
    assert lia.post(f"{rude.url}/ban").status_code == 204
    assert write(news, "back again", kind, by=guest(news, "Gil")).state() == "held"


@pytest.mark.parametrize("is_reported", [True, False])
def test_nothing_stays_of_a_guest_whom_nobody_bans(ana, guest, desk, news, write, is_reported):
    gus = guest(news)
    comment = write(news, "rude", by=gus)
    if is_reported:
        ana.post(f"{comment.url}/report")
    gus.delete("/account")
    theirs = Commenter.objects.filter(id=gus.commenter.id)
    assert theirs.exists() == is_reported

    theirs.update(address_seen=timezone.now() - timedelta(days=8))
    forget_ended_bans()

    assert (theirs.exists(), comment.row().author_id, desk.listed()) == (False, None, [])
