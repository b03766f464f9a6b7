from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone

from core.db.sharding import update
from moderation.acts.wording import summarize
from moderation.models import LogEntry
from moderation.purging import purge_site
from sites.access import get_staff_commenter
from sites.invitations import dismiss
from sites.models import Commenter
from tests.cast import set_rules
from tests.moderation.conftest import logged
from tests.shortcuts import is_pinned


def test_moderator_removes_only_on_her_own_site(lia, news, blog, write, kind):
    ours, theirs = write(news, "ours", kind), write(blog, "theirs", kind)

    assert lia.post(f"{ours.url}/remove", json={"reason": "rude"}).status_code == 204
    assert lia.post(f"{theirs.url}/remove").status_code == 404

    assert (ours.state(), theirs.state()) == ("removed", "visible")
    assert logged() == [("Lia", "remove", "rude")]


def test_removal_leaves_a_tombstone_and_the_replies(lia, news, write, read):
    parent = write(news, "parent")
    write(news, "reply", parent=parent)

    lia.post(f"{parent.url}/spam")

    screen = read(news)
    assert [comment.state for comment in screen.comments] == ["removed", "visible"]
    assert (screen.count, screen.texts) == (1, ["", "reply"])


def test_the_same_act_sent_many_times_at_once_counts_once(lia, news, write, read):
    write(news, "stays")
    comment = write(news, "goes")

    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda act: lia.post(f"{comment.url}/{act}"), ["remove", "ban"] * 4)

    assert {answer.status_code for answer in answers} == {204}
    assert read(news).count == 1
    assert sorted(act for _, act, _ in logged()) == ["ban", "remove"]


def test_approval_publishes_and_ends_being_a_newcomer(lia, ana, news, write, kind):
    set_rules(news, hold_newcomers=True)
    first = write(news, "first", kind, by=ana)
    assert first.state() == "held"

    lia.post(f"{first.url}/approve")

    assert first.state() == write(news, "second", kind, by=ana).state() == "visible"


@pytest.mark.parametrize("act", ["restore", "approve"])
def test_what_was_removed_comes_back_but_not_what_was_deleted(lia, ana, news, write, read, act):
    removed, deleted = write(news, "removed"), write(news, "deleted", by=ana)
    lia.post(f"{removed.url}/remove")
    ana.delete(deleted.url)

    assert lia.post(f"{removed.url}/{act}").status_code == 204
    assert lia.post(f"{deleted.url}/{act}").json()["code"] == "deleted"

    assert read(news).texts == ["removed"]
    assert [act for _, act, _ in logged()] == ["remove", "restore"]


def test_ban_stops_posting_and_clears_live_comments_only(lia, ana, news, write, kind):
    comments = {each: write(news, each, each, by=ana) for each in ("nested", "live")}

    assert lia.post(f"{comments[kind].url}/ban").status_code == 204

    again = ana.post("/comments", json={"site": "news.org", "page": "p9", "text": "again"})
    assert again.json()["code"] == "banned"
    assert [comment.state() for comment in comments.values()] == ["visible", "removed"]


def test_timed_ban_can_remove_everything_of_theirs(lia, ana, news, write, read):
    first = write(news, "one", by=ana)
    write(news, "two", by=ana, page="other")
    write(news, "someone else")

    lia.post(f"{first.url}/ban", json={"minutes": 10, "remove_all": True})

    assert (read(news).texts, read(news, "other").texts) == (["someone else"], [])
    left = Commenter.objects.get(id=ana.commenter.id).banned_until - timezone.now()
    assert timedelta(minutes=9) < left <= timedelta(minutes=10)
    assert summarize(LogEntry.objects.get(act="ban")).endswith("removing 2 comments")


def test_banned_guest_with_a_new_token_is_held(lia, guest, news, write):
    lia.post(f"{write(news, 'first', by=guest(news)).url}/ban")

    assert write(news, "back again", by=guest(news, "Gil")).state() == "held"
    assert write(news, "hello", by=guest(news, "Flo", "127.0.0.2")).state() == "visible"


def test_only_an_owner_bans_a_moderator_and_nobody_an_owner(lia, staff, client_for, news, write):
    owner = client_for(get_staff_commenter(staff(news, "owner").account, news))
    owners, lias = write(news, "mine", by=owner), write(news, "hers", by=lia)

    for client, comment in [(lia, owners), (lia, lias), (owner, owners)]:
        assert client.post(f"{comment.url}/ban").json()["code"] == "is_staff"
    assert owner.post(f"{lias.url}/ban").status_code == 204

    assert lia.post(f"{owners.url}/remove").json()["code"] == "banned"


def test_pin_puts_a_comment_first(lia, news, write, read):
    write(news, "first")
    second = write(news, "second")

    lia.post(f"{second.url}/pin")
    assert read(news).texts == ["second", "first"]
    lia.post(f"{second.url}/unpin")
    assert read(news).texts == ["first", "second"]
    assert [act for _, act, _ in logged()] == ["pin", "unpin"]


@pytest.mark.parametrize(("act", "terms"), [("remove", {}), ("ban", {"remove": "all"})])
def test_undo_puts_a_pin_back(lia, desk, news, write, kind, act, terms):
    comment = write(news, "pinned", kind)
    lia.post(f"{comment.url}/pin")

    answer = desk.act(act, comment, **terms)
    assert not is_pinned(comment.row())
    desk.undo(answer)

    assert (comment.state(), is_pinned(comment.row())) == ("visible", True)


def test_undoing_an_approval_leaves_a_later_unpin(lia, cy, desk, news, write, kind):
    comment = write(news, "pinned", kind)
    lia.post(f"{comment.url}/pin")
    cy.post(f"{comment.url}/report")
    answer = desk.act("approve", comment)
    lia.post(f"{comment.url}/unpin")

    desk.undo(answer)

    assert (is_pinned(comment.row()), desk.listed()) == (False, ["pinned"])


def test_undo_leaves_a_videos_newer_pin(lia, desk, news, write):
    older, newer = write(news, "older", "live"), write(news, "newer", "live")
    lia.post(f"{older.url}/pin")
    answer = desk.act("remove", older)
    lia.post(f"{newer.url}/pin")

    desk.undo(answer)

    assert (older.state(), is_pinned(newer.row())) == ("visible", True)


def test_readers_cannot_report_a_pin_away(lia, cy, desk, news, write, kind):
    set_rules(news, reports_to_hold=1)
    comment = write(news, "pinned", kind)
    lia.post(f"{comment.url}/pin")

    cy.post(f"{comment.url}/report")

    assert (is_pinned(comment.row()), desk.listed()) == (True, ["pinned"])


def test_a_dismissed_moderator_is_a_reader_like_any_other(staff, client_for, desk, news, write):
    account = staff(news, "moderator").account
    comment = write(news, "bye", by=client_for(get_staff_commenter(account, news)))

    dismiss(role=account.roles.get())

    assert 'value="ban"' in desk.act("remove", comment).cards[0]


def test_bad_input_changes_nothing(lia, news, write):
    comment = write(news, "fine")
    bodies = [{"minutes": 0}, {"minutes": 10**30}, {"reason": "x" * 501}, {"reason": "\0"}, [1]]

    assert {lia.post(f"{comment.url}/ban", json=body).status_code for body in bodies} == {400}
    for url in ["/comments/%00/remove", "/comments/x/ban", "/videos/x/comments/y/spam"]:
        assert lia.post(url).status_code in {400, 404}
    assert logged() == []


def test_log_cannot_be_edited_and_goes_only_with_its_site(lia, tom, news, blog, write):
    lia.post(f"{write(news, 'ours').url}/remove")
    tom.post(f"{write(blog, 'theirs').url}/remove")
    entry, entries = LogEntry.objects.first(), LogEntry.objects.all()

    for edit in (entry.save, entry.delete, entries.delete, lambda: entries.update(reason="x")):
        with pytest.raises(TypeError, match="cannot be edited"):
            edit()
    with pytest.raises(TypeError, match="cannot be edited"):
        update(entry, reason="x")
    purge_site("news.org")

    assert logged() == [("Tom", "remove", "")]
