"""Moderators' acts and undos, as the live chat shows them."""

from playwright.sync_api import expect

from live import actions
from live.models import LiveComment
from moderation.models import LogEntry
from tests.browser.live.steps import choose, comment, send, texts
from tests.browser.steps import undo_last
from tests.cast import set_rules, sso_claim


def test_an_undone_time_out_returns_every_comment_to_its_place(
    page, new_page, watch, news, video, say, ana, cy, lia
):
    set_rules(news, posts_per_minute=100)
    everything = [f"Line {number}." for number in range(15)]
    watch("Cy")
    for number, text in enumerate(everything):
        cited = say(cy if number % 5 else ana, text)
        expect(texts(page)).to_have_count(number + 1)
    overlay = new_page()
    overlay.goto(f"/live/{video.id}?overlay")
    expect(texts(overlay)).to_have_text(everything)

    lia.post(f"{cited}/ban", json={"minutes": 5})
    for screen in (page, overlay):
        expect(texts(screen)).to_have_count(3)
    page.get_by_label("Pause the chat").click()
    undo_last(lia)

    for screen in (page, overlay):
        expect(texts(screen)).to_have_text(everything)
    expect(overlay.locator(".announcer")).to_be_empty()
    expect(page.locator(".pill")).to_have_text("Back to the latest")
    overlay.reload()
    expect(texts(overlay)).to_have_text(everything)


def test_restored_comments_are_not_paced_and_do_not_slide(page, frames, watch):
    page.clock.install()
    watch()
    frames(backlog=[comment(2), comment(5)])
    expect(texts(page)).to_have_count(2)
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    page.evaluate("() => { Element.prototype.animate = () => (window.slid = true) }")

    frames(comments=[comment(number, restored=True) for number in (1, 3, 4, 6)])

    expect(texts(page)).to_have_text([f"No. {number}" for number in range(1, 7)])
    assert not page.evaluate("window.slid")


def test_what_was_restored_during_a_lost_connection_takes_its_place(page, frames, watch):
    watch()
    frames(backlog=[comment(2), comment(4)])

    frames(backlog=[comment(number) for number in range(1, 6)])

    expect(texts(page)).to_have_text([f"No. {number}" for number in range(1, 6)])


def test_a_comment_restored_among_those_that_wait_is_not_counted(page, frames, watch):
    watch()
    frames(backlog=[comment(1)])
    page.get_by_label("Pause the chat").click()
    frames(comments=[comment(2), comment(5)])
    expect(page.locator(".pill")).to_have_text("2 new comments")

    frames(comments=[comment(3, restored=True), comment(4, restored=True)])
    frames(removed=["c4"], viewers=7)
    expect(page.locator(".viewers")).to_contain_text("7")
    expect(page.locator(".pill")).to_have_text("2 new comments")
    page.locator(".pill").click()

    expect(texts(page)).to_have_text(["No. 1", "No. 2", "No. 3", "No. 5"])


def test_an_act_that_comes_second_says_who_was_first(page, watch, say, cy, lia):
    address = say(cy, "pills")
    watch("Mia", role="moderator")
    paused = []
    page.route("**/pin", lambda route: paused.append(route))  # noqa: PLW0108
    with page.expect_request("**/pin"):
        choose(page, "pills", "Pin")
    lia.post(f"{address}/spam")
    expect(texts(page)).to_have_count(0)

    paused[0].continue_()

    card = page.get_by_role("dialog")
    expect(card).to_contain_text("Lia has already marked this comment as spam")
    expect(card).to_contain_text("A longer ban stays in force")
    expect(card.locator(".acts button")).to_have_text(["Time out 5 min", "Ban"])
    card.get_by_role("button", name="Ban").click()
    expect(card).to_be_hidden()
    assert LogEntry.objects.latest("id").act == "ban"


def test_a_restored_comment_is_acted_on_once_by_a_double_click(page, watch, say, cy, lia):
    address = say(cy, "rude")
    watch("Mia", role="moderator")
    lia.post(f"{address}/remove")
    expect(texts(page)).to_have_count(0)
    undo_last(lia)

    page.locator(".line").click()
    page.get_by_role("button", name="Remove").dblclick()

    expect(texts(page)).to_have_count(0)
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert LiveComment.objects.get().state == "removed"


def test_a_guest_waits_for_the_networks_slow_mode_until_signing_in(
    page, watch, news, video, say, guest
):
    set_rules(news, guests_per_address=1)
    actions.update_video(video, slow_seconds=120)
    say(guest(news), "first")
    watch()
    page.get_by_label("Your comment").fill("second")
    page.get_by_placeholder("Your name").fill("Gil")
    page.get_by_label("Your comment").press("Enter")

    expect(page.locator(".composer > .message")).to_contain_text("Guests on your network share")
    expect(page.locator(".rules")).to_contain_text("You can comment again in")
    expect(page.get_by_label("Your comment")).to_have_value("second")
    set_claim = "(node, claim) => node.setAttribute('sso', claim)"
    page.locator("hubbub-live").evaluate(set_claim, sso_claim(news, "Ana"))
    expect(page.locator(".composer > .message")).to_be_empty()
    page.get_by_label("Your comment").press("Enter")

    expect(page.locator(".line:not(.sending) .text")).to_have_text(["first", "second"])


def test_staff_are_not_slowed(page, watch, video):
    actions.update_video(video, slow_seconds=120)
    watch("Mia", role="moderator")

    for count, text in enumerate(["one", "two"], 1):
        send(page, text)
        expect(page.locator(".line:not(.sending)")).to_have_count(count)

    expect(page.locator(".rules")).not_to_contain_text("again in")
