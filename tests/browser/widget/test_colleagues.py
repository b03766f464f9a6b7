"""Two moderators and an author, each with the thread open."""

import pytest
from playwright.sync_api import expect

from comments.models import Comment
from moderation.models import LogEntry
from sites.models import Commenter
from tests.browser.steps import undo_last
from tests.cast import set_rules


@pytest.fixture
def held(news, post, ana):
    set_rules(news, hold_all=True)
    return post(news, "waiting", by=ana)


@pytest.fixture
def unaware(visit, page):
    """Opens a moderator's widget that hears nothing of what others do."""

    def open_widget():
        page.route_web_socket("**/comments/ws?*", lambda socket: None)
        page.route("**/comments/gone?*", lambda route: route.fulfill(json={}))
        return visit(by="Mia", role="moderator")

    return open_widget


def state_of(comment):
    return Comment.objects.get(id=comment.id).state


@pytest.mark.parametrize(
    ("act", "told"),
    [
        ("spam", "Lia has already marked this comment as spam"),
        ("remove", "Lia has already removed this comment"),
    ],
)
def test_approving_what_a_colleague_has_hidden_says_who_did(unaware, held, lia, act, told):
    widget = unaware()
    widget.expect_texts("waiting")
    lia.post(f"/comments/{held.id}/{act}")

    widget.press("waiting", "Approve")

    expect(widget.page.locator("article")).to_contain_text(told)
    expect(widget.page.locator("article")).to_contain_text("Removed by a moderator")
    widget.expect_texts()
    assert state_of(held) != "visible"


def test_a_conflict_is_told_even_if_the_socket_tells_of_it_first(visit, page, held, lia):
    widget = visit(by="Mia", role="moderator", listening=True)
    paused = []
    page.route("**/approve", lambda route: paused.append(route))  # noqa: PLW0108
    with page.expect_request("**/approve"):
        widget.press("waiting", "Approve")
    lia.post(f"/comments/{held.id}/spam")
    widget.expect_texts()

    paused[0].continue_()

    expect(page.locator("article")).to_contain_text("Lia has already marked this comment as spam")


def test_an_edited_held_comment_is_read_before_it_is_approved(visit, held, ana):
    widget = visit(by="Mia", role="moderator", listening=True)
    widget.expect_texts("waiting")
    ana.patch(f"/comments/{held.id}", json={"text": "a threat"})

    widget.press("waiting", "Approve")
    expect(widget.comment("a threat")).to_contain_text("Ana has edited this comment")
    widget.button("Approve").dispatch_event("click", {"detail": 2})
    widget.choose("a threat", "Remove")
    widget.button("Remove").click()

    expect(widget.page.locator("article")).to_have_count(0)
    assert [entry.act for entry in LogEntry.objects.all()] == ["remove"]


def test_a_double_click_and_a_next_act_meet_no_conflict(unaware, held):
    widget = unaware()

    widget.button("Approve").dblclick()
    expect(widget.heading).to_have_text("1 comment")
    widget.choose("waiting", "Mark as spam")

    expect(widget.page.locator("article")).to_have_count(0)
    assert [entry.act for entry in LogEntry.objects.order_by("id")] == ["approve", "spam"]


def test_removing_what_a_colleague_has_approved_takes_a_second_look(unaware, held, lia):
    widget = unaware()
    widget.choose("waiting", "Remove")
    lia.post(f"/comments/{held.id}/approve")

    widget.button("Remove").click()
    expect(widget.refusal).to_contain_text("Lia has already approved this comment")
    expect(widget.comment("waiting")).not_to_contain_text("Awaiting approval")
    assert state_of(held) == "visible"
    widget.button("Remove").click()

    expect(widget.page.locator("article")).to_have_count(0)
    assert state_of(held) == "removed"


def test_a_conflict_is_told_in_the_moderators_language(visit, held, ana):
    widget = visit(by="Mia", role="moderator", lang="de")
    widget.expect_texts("waiting")
    ana.patch(f"/comments/{held.id}", json={"text": "anders"})

    widget.page.locator(".approve").click()

    expect(widget.comment("anders")).to_contain_text("Ana hat diesen Kommentar bearbeitet")


def test_decisions_and_undos_reach_a_moderator_and_the_author(visit, new_page, held, lia):
    both = [
        visit(by="Mia", role="moderator", listening=True),
        visit(by="Ana", listening=True, on=new_page()),
    ]
    reader = visit(by="Cy", listening=True, on=new_page())

    def expect_state(state):
        for widget in both:
            expect(widget.page.locator("article")).to_have_class([state] if state else [])

    expect_state("held")
    lia.post(f"/comments/{held.id}/spam")
    expect_state(None)
    undo_last(lia)
    expect_state("held")
    lia.post(f"/comments/{held.id}/approve")
    expect_state("visible")
    reader.button("1 new comment").click()
    undo_last(lia)
    expect_state("held")
    reader.expect_texts()

    both[0].press("waiting", "Approve")
    expect_state("visible")


def test_a_reported_comment_stays_in_its_place_for_a_moderator(visit, news, post, ana, cy):
    set_rules(news, reports_to_hold=1)
    post(news, "first")
    comment = post(news, "dubious", by=ana)
    post(news, "a reply", parent=comment)
    widget = visit(by="Mia", role="moderator", listening=True, sort="old")

    cy.post(f"/comments/{comment.id}/report")
    expect(widget.comment("dubious")).to_contain_text("Awaiting approval")
    widget.expect_texts("first", "dubious", "a reply")
    ana.delete(f"/comments/{comment.id}")

    expect(widget.page.get_by_text("Deleted by its author")).to_be_visible()
    widget.expect_texts("first", "a reply")


def test_a_ban_says_what_it_removes_and_outlasts_a_colleagues_removal(visit, news, post, cy, lia):
    first, second = (post(news, text, by=cy) for text in ["one", "two"])
    post(news, "three", by=cy)
    widget = visit(by="Mia", role="moderator", listening=True)

    widget.choose("one", "Ban")
    expect(widget.page.locator("[part=question]")).to_contain_text("Any ban removes their chat")
    lia.post(f"/comments/{first.id}/remove")
    widget.expect_texts("two", "three")
    widget.button("Ban").click()
    expect(widget.refusal).to_contain_text("Lia has already removed this comment")
    assert not Commenter.objects.get(id=cy.commenter.id).is_banned
    widget.button("Ban").click()
    expect(widget.page.get_by_text("Cy is banned.")).to_be_visible()

    widget.choose("two", "Ban")
    widget.page.get_by_label("Remove this comment").check()
    widget.button("Ban").click()

    widget.expect_texts("three")
    assert state_of(second) == "removed"
