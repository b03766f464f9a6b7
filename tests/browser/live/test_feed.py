"""How the feed looks and moves, given exact frames."""

import json
import re

from django.conf import settings
from playwright.sync_api import expect

from live import actions
from tests.browser.live.steps import comment, into, texts

LANGUAGES = ["de", "fr", "es", "ja", "ar"]


def comments(first, last):
    return [comment(number) for number in range(first, last + 1)]


def stop_time(page):
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))


def test_a_batch_is_spread_over_its_second_and_a_removal_catches_it(page, frames, watch):
    page.clock.install()
    watch()
    stop_time(page)

    frames(comments=comments(1, 10), sample={"shown": 10, "of": 2000})
    expect(page.get_by_text("10 of 2,000 a second")).to_be_visible()
    expect(texts(page)).to_have_count(1)
    page.clock.run_for(350)
    expect(texts(page)).to_have_count(5)
    frames(removed=["c1", "c9"])
    expect(texts(page)).to_have_count(4)
    page.clock.run_for(600)

    expect(texts(page)).to_have_text([f"No. {number}" for number in (2, 3, 4, 5, 6, 7, 8, 10)])
    page.clock.run_for(3000)
    expect(page.get_by_text("a second")).to_be_hidden()


def test_the_list_is_bounded_and_stands_still_while_scrolled_up(page, frames, watch):
    watch()
    frames(backlog=comments(1, 400))
    expect(texts(page)).to_have_count(150)
    expect(texts(page).last).to_be_in_viewport()

    page.locator(".scroller").hover()
    page.mouse.wheel(0, -900)
    expect(page.locator(".pill")).to_be_visible()
    frames(comments=comments(401, 403))
    frames(removed=["c402"])
    expect(page.locator(".pill")).to_have_text("2 new comments")
    expect(texts(page).last).to_have_text("No. 400")
    page.locator(".pill").click()

    expect(texts(page).last).to_have_text("No. 403")
    expect(texts(page).last).to_be_in_viewport()
    expect(texts(page)).to_have_count(150)
    expect(page.get_by_text("No. 402")).to_have_count(0)


def test_a_backlog_joins_on_to_the_list_or_after_a_gap_replaces_it(page, frames, watch):
    watch()
    frames(backlog=comments(1, 2))
    frames(backlog=comments(2, 3))
    expect(texts(page)).to_have_text(["No. 1", "No. 2", "No. 3"])

    frames(backlog=comments(8, 9))

    expect(texts(page)).to_have_text(["No. 8", "No. 9"])


def test_the_keyboard_walks_the_rows_and_the_feed_waits(page, frames, watch):
    watch()
    frames(backlog=comments(1, 3))
    expect(texts(page)).to_have_count(3)

    for key in ["Tab", "Tab", "ArrowUp", "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("No. 2")
    frames(comments=[comment(4)])
    expect(page.locator(".pill")).to_have_text("1 new comment")
    page.keyboard.press("Escape")
    expect(page.locator(".line:focus-within")).to_contain_text("No. 2")
    page.keyboard.press("Escape")

    expect(texts(page)).to_have_count(4)


def test_counters_tick_silently_and_comments_are_announced_at_a_pace(page, frames, watch):
    spoken = page.locator("[aria-live], [role=status], [role=alert], [role=log]")
    page.clock.install()
    watch()
    stop_time(page)
    before = page.locator(".heart").aria_snapshot()

    frames(viewers=12, hearts={"delta": 7, "total": 120}, sample={"shown": 10, "of": 30})
    expect(page.locator(".count")).to_have_text("120")
    assert "".join(spoken.all_text_contents()) == ""
    assert page.locator(".heart").aria_snapshot() == before

    frames(comments=[comment(1), comment(2, role="host"), *comments(3, 10)])
    expect(texts(page)).to_have_count(1)
    page.clock.run_for(4000)
    assert "".join(spoken.all_text_contents()) == "Cy: No. 1"
    page.clock.run_for(1000)
    assert "".join(spoken.all_text_contents()) == "Cy: No. 2 (and 8 more)"


def test_hearts_float_unless_motion_is_reduced(page, frames, watch):
    page.emulate_media(reduced_motion="reduce")
    watch()
    frames(hearts={"delta": 9, "total": 9}, comments=[comment(1)])
    expect(page.locator(".count")).to_have_text("9")
    assert page.locator(".show").evaluate("n => n.getAnimations({subtree: true}).length") == 0

    page.emulate_media(reduced_motion="no-preference")
    frames(hearts={"delta": 12345, "total": 12354})
    expect(page.locator(".count")).to_have_text("12.4K")
    assert 0 < page.locator(".sky svg").count() < 20


def test_retries_back_off_and_a_refusal_ends_them(page, host, video):
    sockets = []
    page.clock.install()
    page.route_web_socket("**/ws", into(sockets))
    page.add_init_script("Math.random = () => 0.5")
    page.goto(host(f'<hubbub-live video="{video.id}"></hubbub-live>'))
    expect(page.locator(".title")).to_be_visible()
    stop_time(page)
    sockets[0].send('{"viewers": 1}')
    expect(page.locator(".viewers")).not_to_be_empty()

    for tries, delay in [(1, 1000), (2, 2000)]:
        sockets[-1].close(code=1013)
        expect(page.get_by_text("Reconnecting")).to_be_visible()
        page.clock.run_for(delay - 100)
        assert len(sockets) == tries
        page.clock.run_for(200)
        page.evaluate("0")
        assert len(sockets) == tries + 1
    sockets[-1].close(code=4404)
    expect(page.get_by_text("The chat has disconnected")).to_be_visible()
    page.clock.run_for(60_000)
    assert len(sockets) == 3


def test_video_is_beside_the_chat_or_on_a_phone_above_it(page, frames, watch, host, video, axe):
    actions.update_video(video, media_url=host(b"", path="/show.mp4"))
    watch(attributes='theme="dark"', lang="ar")
    frames(backlog=[comment(1, text="W" * 300), comment(2, role="host", friend=True)])
    expect(page.get_by_placeholder("اكتب شيئًا…")).to_be_visible()
    media, chat = (page.locator(part).bounding_box() for part in (".media", ".chat"))
    assert chat["x"] + chat["width"] <= media["x"] + 1

    page.set_viewport_size({"width": 360, "height": 720})

    media, chat = (page.locator(part).bounding_box() for part in (".media", ".chat"))
    assert media["y"] + media["height"] <= chat["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    axe(page)


def test_the_overlay_is_comments_on_nothing(page, frames, video):
    page.emulate_media(color_scheme="dark")
    page.goto(f"/live/{video.id}?overlay")
    expect(page.locator(".viewers")).not_to_be_empty()
    frames(comments=[comment(1)])

    expect(page.get_by_text("No. 1", exact=True)).to_be_visible()
    expect(page.locator("input:visible, button:visible")).to_have_count(0)
    for part in ("html", "body", ".frame", ".show"):
        expect(page.locator(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(page.locator("html")).to_have_css("color-scheme", "normal")


def test_every_language_has_every_text_with_the_same_placeholders():
    def load(language):
        path = settings.ASSETS_DIR / f"static/widget/live/strings/{language}.json"
        catalogue = json.loads(path.read_text(encoding="utf-8"))
        return {key: set(re.findall(r"{\w+}", str(text))) for key, text in catalogue.items()}

    assert [load(language) for language in LANGUAGES] == [load("en")] * len(LANGUAGES)
