from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from core.refusals import Refusal
from moderation.acts import ACTS, Removal, undo
from moderation.acts.wording import explain
from moderation.models import LogEntry
from sites.models import Commenter
from tests.cast import set_rules
from tests.moderation.conftest import logged
from tests.shortcuts import act, is_pinned


@pytest.fixture
def mia(person, news):
    return person(news, "Mia", role="moderator").commenter


def refusal(moderator, entry):
    with pytest.raises(Refusal) as raised:
        undo(moderator=moderator, entry=entry)
    return raised.value.code


@pytest.mark.parametrize("name", ACTS)
def test_every_act_can_be_undone_later_by_someone_else(lia, mia, ana, news, write, kind, name):
    def standing():
        person = Commenter.objects.get(id=ana.commenter.id)
        post = comment.row()
        return post.state, post.reason, is_pinned(post), person.trusted, person.banned_until

    set_rules(news, hold_all=name == "approve")
    comment = write(news, "dubious", kind, by=ana)
    first = {"restore": "remove", "unpin": "pin", "distrust": "trust", "unban": "ban"}.get(name)
    if first:
        act(first, lia.commenter, comment.row())
    before = standing()
    entry = act(name, lia.commenter, comment.row())
    assert standing() != before

    with time_machine.travel(timezone.now() + timedelta(days=90)):
        undo(moderator=mia, entry=entry)

    assert standing() == before
    assert (logged()[-1], refusal(lia.commenter, entry)) == (("Mia", "undo", ""), "undone")


@pytest.mark.parametrize("later", [["ban"], ["restore", "remove"], ["ban", "unban"]])
def test_an_undo_yields_to_any_later_act(lia, mia, news, write, kind, later):
    comment = write(news, "dubious", kind)
    removal = act("remove", lia.commenter, comment.row())
    entries = [act(name, mia, comment.row(), remove=Removal.ALL) for name in later]

    assert (refusal(lia.commenter, removal), comment.state()) == ("overruled", "removed")

    for entry in [*reversed(entries), removal]:
        undo(moderator=lia.commenter, entry=entry)
    assert comment.state() == "visible"


def test_an_undo_yields_to_a_ban_that_found_them_banned_and_cleared(lia, mia, news, write):
    comment = write(news, "dubious")
    act("ban", mia, comment.row())
    removal = act("remove", lia.commenter, comment.row())
    act("ban", mia, comment.row(), remove=Removal.ALL)

    assert refusal(lia.commenter, removal) == "overruled"


def test_each_comment_returns_to_its_own_state_after_the_ban_has_ended(lia, ana, news, write, kind):
    set_rules(news, held_words="crash")
    comments = [write(news, text, kind, by=ana) for text in ("fine", "crash", "spam", "rejudged")]
    act("spam", lia.commenter, comments[2].row())
    ban = act("ban", lia.commenter, person=ana.commenter, minutes=5, remove=Removal.ALL)
    act("restore", lia.commenter, comments[3].row())
    act("remove", lia.commenter, comments[3].row())

    with time_machine.travel(timezone.now() + timedelta(days=1)):
        undo(moderator=lia.commenter, entry=ban)

    assert [each.state() for each in comments] == ["visible", "held", "spam", "removed"]
    assert explain([comments[0].row()])[comments[0].key].act == "undo"


@pytest.mark.parametrize("later", [[], ["unban"]])
def test_a_time_out_that_has_run_out_is_no_bar_to_earlier_undos(lia, news, write, kind, later):
    set_rules(news, hold_all=True)
    comment = write(news, "dubious", kind)
    removal = act("remove", lia.commenter, comment.row())
    time_out = act("ban", lia.commenter, comment.row(), minutes=5)
    for name in later:
        act(name, lia.commenter, comment.row())

    with time_machine.travel(timezone.now() + timedelta(days=1)):
        assert refusal(lia.commenter, removal) == "overruled"
        for entry in (time_out, removal):
            undo(moderator=lia.commenter, entry=entry)

    assert comment.state() == "held"


def test_a_ban_returns_when_its_shortening_is_undone_after_it_ran_out(lia, ana):
    act("ban", lia.commenter, person=ana.commenter)
    shortening = act("ban", lia.commenter, person=ana.commenter, minutes=5, shorten=True)

    with time_machine.travel(timezone.now() + timedelta(days=1)):
        undo(moderator=lia.commenter, entry=shortening)

        assert Commenter.objects.get(id=ana.commenter.id).is_banned


def test_what_cannot_be_undone_is_not_logged_as_undone(lia, ana, cy, news, write):
    set_rules(news, reports_to_hold=1)
    deleted, reported = write(news, "deleted", by=ana), write(news, "reported")
    removal = act("remove", lia.commenter, deleted.row())
    ana.delete(deleted.url)
    cy.post(f"{reported.url}/report")
    lifted = act("ban", lia.commenter, person=cy.commenter)
    act("unban", lia.commenter, person=cy.commenter)

    for entry in (removal, lifted, LogEntry.objects.get(act="hold")):
        assert refusal(lia.commenter, entry) == "cannot_undo"
    assert not LogEntry.objects.filter(act="undo").exists()


def test_undoing_a_pin_brings_back_the_one_that_it_replaced(lia, news, write):
    older, newer = (write(news, text, "live") for text in ("older", "newer"))
    act("pin", lia.commenter, older.row())

    undo(moderator=lia.commenter, entry=act("pin", lia.commenter, newer.row()))

    assert (is_pinned(older.row()), is_pinned(newer.row())) == (True, False)


def test_someone_with_another_published_comment_stays_known(lia, ana, news, write):
    set_rules(news, hold_newcomers=True)
    first = write(news, "first", by=ana)
    approval = act("approve", lia.commenter, first.row())
    write(news, "second", by=ana)

    undo(moderator=lia.commenter, entry=approval)

    assert (first.state(), write(news, "third", by=ana).state()) == ("held", "visible")


def test_undoing_an_unban_does_not_bring_back_a_ban_that_was_undone(lia, ana, news, write):
    write(news, "rude", "live", by=ana)
    ban, unban = (act(name, lia.commenter, person=ana.commenter) for name in ("ban", "unban"))
    undo(moderator=lia.commenter, entry=ban)

    assert refusal(lia.commenter, unban) == "cannot_undo"
    assert write(news, "hello", by=ana).state() == "visible"
