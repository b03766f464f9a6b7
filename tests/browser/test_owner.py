"""An owner's first hour, on an install with no mail server."""

from playwright.sync_api import expect

from sites.install_checks import get_widget_loads
from tests.browser.widget.driver import Widget, element
from tests.cast import PASSWORD, set_rules

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def open_account(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("E-mail address").fill(f"{name}@example.org")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create my account").click()


def copy(page):
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_from_sign_up_to_a_moderator_at_work(new_page, host, news, post, settings, wait_for):
    settings.SIGNUP_ENABLED = True
    set_rules(news, hold_all=True)
    post(news, "Another site's")
    owner, reader, mo = new_page(permissions=CLIPBOARD), new_page(), new_page()
    owner.goto("/admin/")
    owner.get_by_role("link", name="Create an account").click()
    open_account(owner, "Nia")
    owner.get_by_role("link", name="Add your site").click()
    owner.get_by_label("Title").fill("Nia's garden")
    owner.get_by_role("button", name="Save").click()

    article = host(f"<!doctype html>{copy(owner)}".encode())
    site = owner.url.split("/")[-3]
    reader.goto(article)
    wait_for(lambda: get_widget_loads(site))
    owner.get_by_role("link", name="Check again").click()
    expect(owner.get_by_text(f"Refused on {host.origin}")).to_be_visible()
    owner.get_by_role("button", name="Allow").click()
    expect(owner.get_by_text(f"Working on {host.origin}")).to_contain_text("/article-1")

    reader.reload()
    Widget(reader).write("Seeds at https://seeds.example", name="Gus")
    expect(Widget(reader).texts).to_have_count(1)

    owner.get_by_role("link", name="Team").click()
    owner.get_by_label("E-mail address").fill("mo@example.org")
    owner.get_by_role("button", name="Invite").click()
    mo.goto(copy(owner))
    open_account(mo, "Mo")
    mo.get_by_role("link", name="To review").click()
    expect(mo.locator(".hb-text")).to_have_text(["Seeds at https://seeds.example"])
    mo.locator(".hb-post").get_by_role("button", name="Approve").click()
    expect(Widget(reader).heading).to_contain_text("1")
    assert mo.goto(f"/admin/sites/site/{site}/set-up/").status == 404


def test_install_check_sees_a_page_on_hubbubs_own_origin_but_not_its_preview(
    admin_page, staff, news, server, wait_for
):
    page = admin_page(staff(news, "owner"))
    page.goto("/admin/sites/site/news.org/preview/")
    expect(Widget(page).field).to_be_visible()

    page.evaluate("html => { document.body.innerHTML = html }", element(page="own"))

    [seen] = wait_for(lambda: get_widget_loads("news.org"))
    assert (seen.origin, seen.page_key) == (server, "own")
    page.goto("/admin/sites/site/news.org/set-up/")
    expect(page.get_by_text(f"Working on {server}")).to_be_visible()
