from playwright.sync_api import expect

from comments.models import Comment
from moderation.models import LogEntry
from sites.models import Commenter, Token
from tests.cast import set_rules, sso_claim


def test_moderator_approves_pins_removes_and_marks_spam(visit, news, post, read):
    for text in ["rude", "pills", "wise"]:
        post(news, text)
    set_rules(news, hold_all=True)
    post(news, "waiting")
    widget = visit(by="Lia", role="moderator")

    widget.press("waiting", "Approve")
    expect(widget.heading).to_have_text("4 comments")
    widget.choose("wise", "Pin")
    widget.expect_texts("wise", "waiting", "rude", "pills")
    widget.choose("pills", "Mark as spam")
    widget.choose("rude", "Remove")
    widget.page.get_by_label("Reason").fill("Name-calling")
    widget.button("Remove").click()

    widget.expect_texts("wise", "waiting")
    expect(widget.comment("wise")).to_contain_text("Pinned")
    expect(widget.heading).to_have_text("2 comments")
    assert read(news).texts == ["wise", "waiting"]
    assert Comment.objects.get(text="pills").state == "spam"
    assert LogEntry.objects.filter(reason="Name-calling").count() == 1


def test_moderator_bans_and_clears_an_author(visit, news, post, cy):
    post(news, "one", by=cy)
    post(news, "two", by=cy)
    post(news, "innocent")
    widget = visit(by="Lia", role="moderator")

    widget.choose("one", "Ban")
    widget.page.get_by_label("Length of the ban").select_option(label="For a day")
    widget.page.get_by_label("Remove all their comments").check()
    widget.button("Ban").click()

    widget.expect_texts("innocent")
    expect(widget.heading).to_have_text("1 comment")
    assert Commenter.objects.get(id=cy.commenter.id).is_banned


def test_reader_can_report_but_not_moderate(visit, news, post):
    set_rules(news, reports_to_hold=1)
    comment = post(news, "dubious")
    widget = visit(by="Ana")
    widget.press("dubious", "More actions")
    expect(widget.page.locator("[part=menu] button")).to_have_text(["Copy link", "Report"])

    widget.button("Report").click()
    with widget.page.expect_response("**/report"):
        widget.button("Report").click()

    assert Comment.objects.get(id=comment.id).state == "held"


def test_signing_in_and_out_follows_the_host(visit, news, post, ana, wait_for):
    set_rules(news, hold_all=True)
    post(news, "held for Ana", by=ana)
    tokens = Token.objects.count()
    widget = visit(by="Ana")
    host_element, account = widget.page.locator("hubbub-comments"), widget.page.locator(".account")
    widget.field.focus()
    expect(account).to_contain_text("Ana")
    widget.expect_texts("held for Ana")

    set_claim = "(node, claim) => node.setAttribute('sso', claim)"
    host_element.evaluate(set_claim, sso_claim(news, "Cy"))
    expect(account).to_contain_text("Cy")
    widget.expect_texts()

    host_element.evaluate("node => node.removeAttribute('sso')")
    expect(account).to_contain_text("Sign in")
    wait_for(lambda: Token.objects.count() == tokens)


def test_hosts_next_page_reuses_the_token_or_ends_it(visit, news, wait_for):
    visit(by="Ana")
    widget = visit(by="Ana")
    assert Token.objects.count() == 1

    Token.objects.all().delete()
    widget.write("with a renewed token")
    widget.expect_texts("with a renewed token")

    visit().field.focus()
    expect(widget.page.get_by_placeholder("Your name")).to_be_visible()
    wait_for(lambda: not Token.objects.exists())
