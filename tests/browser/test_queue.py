import pytest
from playwright.sync_api import expect

from comments.models import Comment
from moderation import search
from moderation.models import LogEntry
from sites.models import Commenter
from tests.cast import set_rules

QUEUE = "/admin/moderation/queue/"


def states():
    return dict(Comment.objects.exclude(text="").values_list("text", "state"))


def hold_back(page, pattern):
    """Keeps the next such request from the server until the returned function is called."""
    waiting = []

    def keep(route):
        waiting.append(route)

    page.route(pattern, keep, times=1)

    def release():
        while not waiting:
            page.wait_for_timeout(10)
        waiting[0].continue_()

    return release


@pytest.fixture
def open_queue(admin_page, staff, news, post):
    """Holds these comments, oldest first, and opens the queue as a moderator."""

    def open_with(*texts, query="", **options):
        set_rules(news, hold_all=True)
        for text in texts:
            post(news, text)
        page = admin_page(staff(news, "moderator"), **options)
        page.goto(QUEUE + query)
        page.texts = page.locator(".hb-post:visible .hb-text")
        return page

    return open_with


def test_keys_clear_the_queue_and_undo_without_a_reload(open_queue, news, read):
    page = open_queue("last", "advert", "rude", "<img src=x onerror=alert(1)> good")
    page.evaluate("window.sameLoad = true")

    page.keyboard.type("awtoo rude\nrs")
    expect(page.texts).to_have_text(["last"])
    expect(page.locator("[data-count=review]")).to_have_text("1")
    expect(page.locator("#nav-sidebar").get_by_role("link", name="Queue")).to_contain_text("1")
    assert read(news).count == 1
    acts = LogEntry.objects.order_by("id").values_list("act", "reason")
    assert list(acts) == [("approve", ""), ("remove", "too rude"), ("spam", "")]

    page.keyboard.type("zz")
    expect(page.texts).to_have_text(["rude", "advert", "last"])
    expect(page.locator(".hb-post[aria-current] .hb-text")).to_have_text("rude")

    page.keyboard.type("xjjxa")
    expect(page.texts).to_have_text(["advert"])
    expect(page.get_by_role("status")).to_have_text("Approved 2 comments.")
    assert page.evaluate("window.sameLoad")


def test_ban_by_mouse_takes_all_their_cards(open_queue, ana, news, post):
    set_rules(news, hold_all=True)
    for text in ("one", "two"):
        post(news, text, by=ana)
    page = open_queue("someone else")

    page.get_by_label("Comment by Ana", exact=True).first.get_by_text("Ban…").click()
    dialog = page.get_by_role("dialog", name="Ban Ana")
    dialog.get_by_label("How long").select_option("For a day")
    dialog.get_by_label("Comments").select_option("all")
    dialog.get_by_role("button", name="Ban").click()

    expect(page.texts).to_have_text(["someone else"])
    assert Commenter.objects.get(name="Ana").is_banned
    page.get_by_role("button", name="Undo").click()
    expect(page.texts).to_have_text(["someone else", "two", "one"])


def test_removed_comments_are_restored_singly_and_in_bulk(open_queue, news, read):
    page = open_queue("one", "two", "three")
    page.keyboard.type("*r")
    expect(page.texts).to_have_count(0)

    page.get_by_role("link", name="Removed").click()
    page.locator(".hb-post").first.get_by_role("button", name="Restore").click()
    expect(page.texts).to_have_text(["two", "one"])
    page.get_by_label("Select all").check()
    page.locator(".hb-toolbar").get_by_role("button", name="Restore").click()

    expect(page.get_by_role("status")).to_have_text("Restored 2 comments.")
    assert read(news).count == 3


def test_search_keeps_looking_further_back(open_queue, monkeypatch):
    monkeypatch.setattr(search, "SEARCHED_PER_REQUEST", 1)
    page = open_queue("the needle", *(f"hay {number}" for number in range(5)))

    page.keyboard.type("/needle\n")

    expect(page.texts).to_have_text(["the needle"])


def test_new_comments_wait_behind_a_button(open_queue, news, post):
    page = open_queue("old")
    post(news, "new")

    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    page.get_by_role("button", name="Show 1 new").click()
    expect(page.texts).to_have_text(["new", "old"])


def test_a_failed_act_is_tried_again_on_the_same_card_with_its_reason(open_queue):
    page = open_queue("innocent", "rude")
    page.context.set_offline(True)

    page.keyboard.type("wtoo rude\nr")

    expect(page.get_by_role("status")).to_contain_text("cannot be reached")
    expect(page.locator(".hb-post[aria-current]:not([aria-busy]) .hb-text")).to_have_text("rude")
    page.context.set_offline(False)
    page.keyboard.press("r")
    expect(page.texts).to_have_text(["innocent"])
    assert list(LogEntry.objects.values_list("act", "reason")) == [("remove", "too rude")]


def test_a_double_click_approves_one_comment(open_queue):
    page = open_queue("second", "first")
    page.get_by_role("button", name="Approve").first.hover()
    page.mouse.down(), page.mouse.up()
    expect(page.texts).to_have_text(["second"])
    expect(page.locator(".hb-shifted")).to_have_count(0)

    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    page.keyboard.press("r")

    expect(page.texts).to_have_count(0)
    assert states() == {"first": "visible", "second": "removed"}


def test_keys_pressed_ahead_of_their_answers_land_on_the_card_that_was_meant(open_queue):
    page = open_queue("second", "first")
    release = hold_back(page, "**/act/*")

    page.keyboard.type("azr")
    release()

    expect(page.get_by_role("status")).to_have_text("Removed 1 comment.")
    expect(page.texts).to_have_text(["second"])
    assert states() == {"first": "removed", "second": "held"}


def test_a_colleagues_decision_shows_in_place_and_takes_no_key(open_queue, admin_page, staff, news):
    page = open_queue("fine", "advert")
    below = page.locator(".hb-post").last.bounding_box()
    mia = admin_page(staff(news, "moderator", "Mia"))
    mia.goto(QUEUE)

    mia.keyboard.press("s")

    expect(page.locator(".hb-post").first).to_contain_text("Mia marked this comment as spam.")
    expect(page.locator("[data-count=review]")).to_have_text("1")
    assert page.locator(".hb-post").last.bounding_box() == below
    page.keyboard.type("a*a")
    expect(page.texts).to_have_text(["advert"])
    assert states() == {"advert": "spam", "fine": "visible"}

    page.get_by_role("button", name="Restore").click()
    expect(page.texts).to_have_count(0)
    assert states()["advert"] == "visible"


def test_an_edit_is_approved_only_once_it_has_been_on_screen(open_queue, ana, news, post):
    set_rules(news, hold_all=True)
    comment = post(news, "kind", by=ana)
    page = open_queue()
    page.route("**/changes/*", lambda route: route.fulfill(json={"cards": []}))
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    ana.patch(f"/comments/{comment.id}", json={"text": "a threat"})

    page.keyboard.press("a")
    expect(page.texts).to_have_text(["a threat"])
    expect(page.locator(".hb-change")).to_have_text("Its author edited this comment.")
    page.keyboard.press("a")
    expect(page.get_by_role("status")).to_contain_text("Nothing was done")
    assert states() == {"a threat": "held"}

    page.clock.run_for(2000)
    page.keyboard.press("a")
    expect(page.get_by_role("status")).to_have_text("Approved 1 comment.")


def test_an_undo_that_failed_can_be_repeated(open_queue):
    page = open_queue("one", "two")
    page.keyboard.type("*b")
    page.get_by_role("dialog").get_by_role("button", name="Ban").click()
    expect(page.texts).to_have_count(0)

    page.context.set_offline(True)
    page.keyboard.press("z")
    expect(page.get_by_role("status")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.keyboard.press("z")

    expect(page.get_by_role("status")).to_have_text("Undid 2 acts.")
    expect(page.texts).to_have_text(["two", "one"])
    assert not Commenter.objects.exclude(banned_until=None).exists()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_queue_is_accessible_and_fits_a_phone(open_queue, axe, scheme):
    page = open_queue("w" * 300, color_scheme=scheme, viewport={"width": 360, "height": 740})
    page.keyboard.press("x")

    axe(page, context="main")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
