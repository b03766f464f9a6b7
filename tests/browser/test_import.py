"""From an upload in the admin to the thread under its article."""

import json

from playwright.sync_api import expect

from tests.browser.widget.driver import Widget, element
from tests.transfer.conftest import uploads, worker  # noqa: F401
from tests.transfer.files import SAMPLES, load


def test_an_owner_moves_in_and_readers_see_the_thread(
    news, staff, admin_page, page, host, axe, request
):
    request.getfixturevalue("uploads")
    admin = admin_page(staff(news, "owner"))
    admin.goto("/admin/transfer/importjob/add/")
    admin.locator("input[type=file]").set_input_files(SAMPLES / "disqus.xml")
    admin.locator("[name=_save]").click()
    expect(admin.get_by_text("Waiting for a worker")).to_be_visible()

    request.getfixturevalue("worker")
    expect(admin.get_by_text("nothing has changed yet")).to_be_visible()
    axe(admin, context=".hb-stack")
    admin.get_by_label("URL prefixes").fill(f"https://news.org {host.origin}")
    admin.get_by_role("button", name="Import now").click()
    expect(admin.get_by_role("heading", name="Imported")).to_be_visible()

    page.goto(host('<hubbub-comments site="news.org"></hubbub-comments>', path="/launch/"))
    expect(page.get_by_text("Oui, très beau & bruyant")).to_be_visible()


def test_a_reader_replies_on_a_real_blog_then_takes_their_data_and_leaves(
    shared_data, news, page, host
):
    blog = (shared_data / "disqus/benbalter-2022.xml.gz").read_bytes()
    load(news, blog, prefixes=[("ben.balter.com", host.origin)])
    page.goto(host(element(page=None), path="/2010/09/12/wordpress-resume-plugin/"))
    widget = Widget(page)
    expect(widget.heading).to_contain_text("315")

    widget.button("Reply").first.click()
    page.get_by_placeholder("Reply to").fill("Still useful")
    page.get_by_placeholder("Your name").last.fill("Gus")
    widget.button("Send").last.click()
    expect(widget.heading).to_contain_text("316")
    expect(widget.comment("Still useful")).to_be_visible()

    widget.field.click()
    page.get_by_role("button", name="Your account").first.click()
    with page.expect_download() as download:
        widget.button("Download my data").click()
    [own] = json.loads(download.value.path().read_text())["comments"]
    assert (own["text"], own["url"]) == ("Still useful", page.url)

    page.get_by_role("button", name="Your account").first.click()
    widget.button("Delete my account").click()
    widget.button("Delete for good").click()
    expect(widget.heading.first).to_contain_text("315")
    expect(widget.comment("Still useful")).to_have_count(0)
