"""Every way in, with third-party cookies blocked and storage that throws."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from sites.models import Account, Commenter, Token
from tests.cast import PASSWORD, set_rules, sso_claim
from tests.signin.mailbox import mailbox  # noqa: F401
from tests.signin.provider import provider  # noqa: F401

pytestmark = pytest.mark.usefixtures("mailbox", "provider")

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } })"""
BLOCK_COOKIES = {
    "enableThirdPartyCookieRestriction": True,
    "disableThirdPartyCookieMetadata": True,
    "disableThirdPartyCookieHeuristics": True,
}


class Reader:
    def __init__(self, page):
        self.page = page
        self.dialog = page.get_by_role("dialog")

    def click(self, name):
        within = self.dialog if self.dialog.count() else self.page
        within.get_by_role("button", name=name).click()

    def open_popup(self, name):
        self.click("Sign in")
        with self.page.context.expect_page() as opened:
            self.dialog.get_by_role("button", name=name).click()
        return opened.value

    def enter_code(self, code):
        self.dialog.get_by_label("Code").fill(code)
        self.page.keyboard.press("Enter")

    def sign_in_by_email(self, inbox):
        self.dialog.get_by_label("Your name").fill("Eve")
        self.dialog.get_by_label("E-mail address").fill("eve@example.org")
        self.click("Send me a code")
        expect(self.dialog).to_contain_text("Enter the code we sent")
        self.enter_code(inbox.code)

    def is_signed_in_as(self, name):
        expect(self.page.get_by_role("button", name=f"Your account: {name}")).to_be_visible()
        expect(self.dialog).to_have_count(0)

    def send(self, text):
        self.page.locator("textarea").fill(text)
        self.page.keyboard.press("Control+Enter")


@pytest.fixture
def visit(page, host):
    def open_article(attributes="", **options):
        page.add_init_script(NO_STORAGE)
        page.context.new_cdp_session(page).send("Network.setCookieControls", BLOCK_COOKIES)
        widget = f'<hubbub-comments site="news.org" page="p9" {attributes}></hubbub-comments>'
        page.goto(host(widget, **options))
        page.locator("textarea").click()
        expect(page.locator(".account")).to_be_visible()
        return Reader(page)

    return open_article


def age_tokens():
    Token.objects.update(created=timezone.now() - timedelta(hours=1))


def test_a_guest_needs_a_name_of_their_own_and_can_sign_out(visit, page, lia, axe):
    reader = visit()
    reader.send("Liftoff")
    expect(page.get_by_text("Enter a name, or sign in.")).to_be_visible()
    expect(page.get_by_label("Your name")).to_be_focused()
    axe(page)

    page.keyboard.type("Lia\n")
    expect(page.locator(".account .error")).to_contain_text("moderator")
    page.get_by_label("Your name").fill("Gus")
    reader.send("Liftoff")
    reader.is_signed_in_as("Gus")
    expect(page.get_by_role("article")).to_contain_text("Liftoff")

    reader.click("Your account")
    reader.click("Sign out")
    expect(page.get_by_label("Your name")).to_be_visible()


def test_send_leads_through_an_e_mail_code_to_the_comment(visit, page, news, mailbox, axe):  # noqa: F811
    set_rules(news, who_may_post="members")
    reader = visit()
    reader.send("Liftoff")
    expect(reader.dialog).to_be_visible()
    axe(page)
    reader.sign_in_by_email(mailbox)
    expect(page.get_by_role("article")).to_contain_text("Liftoff")

    reader.click("Your account")
    with page.expect_response(lambda response: response.request.method == "PUT") as saved:
        reader.dialog.get_by_label("E-mail me when someone replies").check()
    assert saved.value.json() == {"replies": "on"}
    axe(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Your account")).to_be_focused()


def test_a_providers_popup_closes_by_itself(visit, axe):
    reader = visit()
    popup = reader.open_popup("Continue with Acme")
    popup.get_by_text("Allow").click()
    expect(popup.get_by_role("heading")).to_have_text("Sign in to The News?")
    axe(popup)
    with popup.expect_event("close"):
        popup.get_by_role("button", name="Continue").click(no_wait_after=True)

    reader.is_signed_in_as("Olga Ortiz")
    assert not Account.objects.exists()


def test_a_popup_that_is_cut_off_shows_a_code(visit):
    reader = visit(headers={"Cross-Origin-Opener-Policy": "same-origin"})
    popup = reader.open_popup("Continue with Acme")
    popup.get_by_text("Allow").click()
    popup.get_by_role("button", name="Continue").click()

    reader.enter_code("1234 5678")
    expect(reader.dialog.get_by_role("alert")).to_have_text("That code is wrong or has expired.")
    reader.enter_code(popup.locator(".code").inner_text())
    reader.is_signed_in_as("Olga Ortiz")


def test_an_owner_signs_in_as_host_and_leaves_no_admin_login(visit, page, staff, news):
    account = staff(news, "owner", "Oda").account
    reader = visit()
    popup = reader.open_popup("Moderator sign-in")
    popup.get_by_label("E-mail address").fill(account.email)
    popup.get_by_label("Password").fill(PASSWORD)
    popup.get_by_role("button", name="Continue").click(no_wait_after=True)

    reader.is_signed_in_as("Oda")
    reader.send("Welcome")
    expect(page.get_by_role("article").locator(".badge")).to_be_visible()
    assert "/admin/login/" in page.request.get("/admin/").url


def test_deleting_an_account_asks_for_a_fresh_sign_in(visit, mailbox):  # noqa: F811
    reader = visit()
    reader.click("Sign in")
    reader.sign_in_by_email(mailbox)
    reader.is_signed_in_as("Eve")
    age_tokens()

    reader.click("Your account")
    reader.click("Delete my account")
    reader.click("Delete for good")
    expect(reader.dialog).to_contain_text("sign in again")
    reader.sign_in_by_email(mailbox)

    expect(reader.dialog).to_contain_text("Your account is deleted.")
    assert not Commenter.objects.filter(email="eve@example.org").exists()


def test_an_sso_user_downloads_their_data_on_the_hosts_word(visit, page, news):
    reader = visit(f'sso="{sso_claim(news, "Ana")}"')
    reader.is_signed_in_as("Ana")
    age_tokens()

    reader.click("Your account")
    expect(reader.dialog).not_to_contain_text("Sign out")
    with page.expect_download() as download:
        reader.dialog.get_by_role("button", name="Download my data").click()

    assert "Ana" in json.dumps(json.loads(download.value.path().read_text()))
