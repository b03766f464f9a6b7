"""A page is closed, opened or merged while a reader has it open."""

from playwright.sync_api import expect

from comments.actions.merging import merge_pages
from comments.actions.pages import update_page
from comments.models import Comment, Page
from tests.browser.widget.driver import wait_for_socket


def page_of(comment):
    return Page.objects.get(id=Comment.objects.get(id=comment.id).page_id)


def test_closing_and_opening_show_at_once_and_keep_a_draft(visit, news, post):
    thread = page_of(post(news, "first"))
    widget = visit(by="Ana", listening=True)
    notice = widget.page.locator(".box").get_by_text("Comments are closed.")

    update_page(thread, closed=True)
    expect(notice).to_be_visible()
    expect(widget.field).to_have_count(0)
    expect(widget.button("Reply")).to_be_hidden()
    update_page(thread, closed=False)
    widget.field.fill("half a thought")
    update_page(thread, closed=True)
    expect(notice).to_be_visible()
    expect(widget.field).to_have_value("half a thought")
    update_page(thread, closed=False)
    expect(notice).to_be_hidden()
    widget.button("Send").click()

    widget.expect_texts("half a thought", "first")


def test_a_merge_shows_both_threads_around_a_reply_being_typed(visit, page, news, post):
    ours, theirs = post(news, "ours"), post(news, "theirs", page="other")
    widget = visit(by="Ana", listening=True)
    widget.press("ours", "Reply")
    reply = page.locator(".replying textarea")
    reply.fill("half a")

    merge_pages(source=page_of(ours), target=page_of(theirs))
    expect(widget.texts).to_have_count(2)
    expect(widget.heading).to_have_text("2 comments")
    page.keyboard.type(" reply")
    expect(reply).to_have_value("half a reply")
    page.keyboard.press("Control+Enter")

    expect(widget.comment("half a reply")).to_be_visible()
    parent = Comment.objects.get(text="half a reply").parent_id
    assert parent == Comment.objects.get(text="ours").id
    page.reload()
    expect(widget.texts).to_have_count(3)
    expect(reply).to_have_count(0)


def test_a_merge_into_a_closed_page_says_so_and_keeps_the_drafts(visit, page, news, post):
    ours, theirs = post(news, "ours"), post(news, "theirs", page="other")
    update_page(page_of(theirs), closed=True)
    widget = visit(by="Ana", listening=True)
    widget.field.fill("a comment")
    widget.press("ours", "Reply")
    page.locator(".replying textarea").fill("a reply")

    merge_pages(source=page_of(ours), target=page_of(theirs))

    expect(widget.texts).to_have_count(2)
    expect(page.locator(".box").get_by_text("Comments are closed.")).to_be_visible()
    expect(widget.field).to_have_value("a comment")
    page.reload()
    expect(widget.comment("ours").locator("textarea")).to_have_value("a reply")


def test_a_merge_is_noticed_after_the_socket_has_rested(visit, page, news, post):
    ours, theirs = post(news, "ours"), post(news, "theirs", page="other")
    widget = visit(listening=True)
    host_element = page.locator("hubbub-comments")
    host_element.evaluate("node => (node.style.marginTop = '5000px')")
    wait_for_socket(page, "CLOSED")

    merge_pages(source=page_of(ours), target=page_of(theirs))
    host_element.scroll_into_view_if_needed()

    expect(widget.texts).to_have_count(2)
    expect(page.locator("[part=new]")).to_be_hidden()
