"""From an upload in the admin to the thread under its article."""

from playwright.sync_api import expect

from tests.transfer.conftest import uploads, worker  # noqa: F401
from tests.transfer.files import SAMPLES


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
