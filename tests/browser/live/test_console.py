"""A producer's day in the admin."""

import re

from playwright.sync_api import expect

from live.models import LiveComment, Video
from sites.models import Commenter
from tests.browser.live.steps import texts
from tests.cast import set_rules


def click(console, text, act, within="#feed"):
    row = console.locator(f"{within} li", has_text=text)
    row.hover()
    row.get_by_role("button", name=act, exact=True).click()


def test_an_owner_makes_a_video_whose_snippet_works(admin_page, page, staff, news, host):
    admin = admin_page(staff(news, "owner"))
    admin.goto("/admin/live/video/add/")
    admin.get_by_label("Title").fill("Eclipse")
    admin.get_by_role("button", name="Save", exact=True).click()

    page.goto(host(admin.locator("code").first.text_content()))
    expect(page.locator(".heading")).to_contain_text(re.compile("Live.*Eclipse"))
    admin.get_by_role("button", name="End the show").click()
    expect(page.get_by_text("The show has ended.")).to_be_visible()


def test_a_moderator_runs_a_show(admin_page, page, watch, staff, news, video, say, ana, cy, axe):
    set_rules(news, held_words="rocket")
    for client, text in [(ana, "Kind"), (ana, "Off topic"), (cy, "Rude"), (ana, "A rocket")]:
        say(client, text)
    watch()
    console = admin_page(staff(news, "moderator", "Mo"))
    console.goto(f"/admin/live/video/{video.id}/console/")
    expect(console.locator("#held li")).to_contain_text("Has a held word")
    axe(console, context=".hb-console")

    click(console, "A rocket", "Approve", within="#held")
    click(console, "Kind", "Pin")
    click(console, "Off topic", "Remove")
    expect(console.locator("#feed .removed")).to_have_count(1)
    click(console, "Rude", "Time out")
    expect(console.get_by_text("Banned Cy for 5 minutes, removing 1 comment.")).to_be_visible()
    expect(texts(page)).to_have_text(["Kind", "A rocket"])
    expect(page.locator(".pinned")).to_contain_text("Kind")

    console.get_by_role("button", name="Undo").click()
    expect(texts(page)).to_have_text(["Kind", "Rude", "A rocket"])
    assert not Commenter.objects.get(id=cy.commenter.id).is_banned

    console.get_by_label("Say something to everyone").fill("Be nice")
    console.get_by_role("button", name="Send").click()
    expect(page.locator(".line").last).to_contain_text("Mo Mod Be nice")
    console.get_by_label("Slow mode").select_option("30")
    console.get_by_label("Raid").check()
    expect(page.locator(".rules")).to_contain_text("every 30 s · Signed-in viewers only")

    console.on("dialog", lambda dialog: dialog.accept())
    console.get_by_role("button", name="End the show").click()
    expect(console.locator("#state")).to_have_text("Ended")
    assert Video.objects.get().state == "ended"


def test_two_moderators_see_each_others_acts(admin_page, staff, news, video, say, ana, cy):
    set_rules(news, held_words="rocket")
    say(ana, "A rocket"), say(cy, "Another rocket")
    mia, mo = (admin_page(staff(news, "moderator", name)) for name in ("Mia", "Mo"))
    for console in (mia, mo):
        console.goto(f"/admin/live/video/{video.id}/console/")
    rows = mo.locator("#held li")
    rows.last.hover()
    below = rows.last.bounding_box()

    click(mia, "A rocket", "Ban", within="#held")

    expect(rows.first).to_contain_text(re.compile("Banned.*Mia removed this comment with a ban"))
    in_feed = mo.locator("#feed .removed")
    expect(in_feed).to_contain_text("removed by Mia")
    expect(in_feed.get_by_role("group").get_by_role("button")).to_have_text(["Restore", "Unban"])
    expect(mo.locator("#held-count")).to_have_text("1")
    assert rows.last.bounding_box() == below

    mia.get_by_role("button", name="Undo").click()
    expect(rows.first).to_contain_text("Has a held word")
    expect(mo.locator("#held-count")).to_have_text("2")


def test_the_feed_pauses_goes_back_and_searches(admin_page, staff, news, video, say, ana, cy):
    say(cy, "The very first")
    LiveComment.objects.bulk_create(
        LiveComment(video=video, site=news, author=ana.commenter, author_name="Ana", text=f"No {n}")
        for n in range(100)
    )
    console = admin_page(staff(news, "moderator"))
    console.goto(f"/admin/live/video/{video.id}/console/")
    rows = console.locator("#feed .hb-words")

    console.get_by_role("button", name="Look further back").click()
    expect(rows).to_have_count(101)
    console.mouse.move(0, 0)
    say(cy, "The latest")
    expect(console.locator("#still")).to_have_text("Paused")
    with console.expect_response("**/feed?*"):
        pass
    expect(rows).to_have_count(101)
    console.get_by_role("button", name="Resume").click()
    expect(rows.first).to_have_text("The latest")

    console.get_by_label("Search words or names").fill("FIRST cy")
    expect(rows).to_have_text(["The very first"])
    console.locator("#feed").get_by_role("button", name="Cy").click()
    console.get_by_label("Search words or names").fill("")
    expect(rows).to_have_text(["The latest", "The very first"])
