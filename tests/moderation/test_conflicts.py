"""An act names the revision that its moderator saw, and stops if the comment has changed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from moderation.acts import ACTS
from sites.models import Commenter
from tests.cast import set_rules
from tests.moderation.conftest import logged


@pytest.fixture
def mia(person, news):
    return person(news, "Mia", role="moderator")


def test_an_approval_stops_at_a_colleagues_decision(lia, mia, news, write, kind):
    set_rules(news, hold_all=True)
    comment = write(news, "dubious", kind)
    assert mia.post(f"{comment.url}/spam", json={"seen": 0}).status_code == 204

    late = lia.post(f"{comment.url}/approve", json={"seen": 0})

    assert (late.status_code, comment.state()) == (409, "spam")
    assert late.json() == {
        "code": "changed",
        "detail": "Mia marked this comment as spam.",
        "revision": 1,
        "state": "spam",
        "act": "spam",
        "by": "Mia",
    }
    assert lia.post(f"{comment.url}/restore", json={"seen": 1}).status_code == 204


def test_an_approval_stops_at_an_edit(lia, ana, news, write, read):
    set_rules(news, hold_all=True)
    comment = write(news, "Nice piece", by=ana)
    [seen] = lia.get("/comments/mine?site=news.org&page=p9").json()["comments"]
    edited = ana.patch(comment.url, json={"text": "A threat"}).json()

    late = lia.post(f"{comment.url}/approve", json={"seen": seen["revision"]}).json()

    assert (late["code"], late["act"], late["revision"]) == ("changed", "edit", edited["revision"])
    assert read(news).texts == []


@pytest.mark.parametrize("act", ACTS)
def test_no_act_lands_on_a_comment_that_went_and_came_back(lia, mia, ana, news, write, kind, act):
    comment = write(news, "dubious", kind, by=ana)
    mia.post(f"{comment.url}/remove")
    mia.post(f"{comment.url}/restore")

    late = lia.post(f"{comment.url}/{act}", json={"seen": 0}).json()

    assert (late["code"], late["detail"]) == ("changed", "Mia restored this comment.")
    assert [name for name, _, _ in logged()] == ["Mia", "Mia"]
    assert not Commenter.objects.get(id=ana.commenter.id).is_banned


def test_of_two_moderators_at_once_one_decides(lia, mia, news, write, kind):
    set_rules(news, hold_all=True)
    comment = write(news, "dubious", kind)

    def decide(moderator, act):
        return moderator.post(f"{comment.url}/{act}", json={"seen": 0}).status_code

    with ThreadPoolExecutor(2) as pool:
        statuses = list(pool.map(decide, [lia, mia], ["approve", "spam"]))

    assert (statuses, comment.state()) in [([204, 409], "visible"), ([409, 204], "spam")]
    assert len(logged()) == 1


def test_a_screen_has_the_revision_and_votes_and_pins_leave_it(lia, ana, cy, news, write, read):
    comment = write(news, "First", by=ana)
    cy.put(f"{comment.url}/vote", json={"value": 1})
    lia.post(f"{comment.url}/pin")
    assert read(news).comments[0].revision == 0

    ana.patch(comment.url, json={"text": "Second"})

    assert read(news).comments[0].revision == 1
