from playwright.sync_api import expect

from comments.models import Comment
from tests.browser.widget.driver import Widget, element
from tests.cast import set_rules

BLOCK_STORAGE = """
for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}
Object.defineProperty(document, "cookie", { get() { throw 1; }, set() { throw 1; } });
"""


def test_guest_reads_signs_in_and_posts_when_storage_throws(page, visit, news, post, read):
    post(news, "already here")
    page.add_init_script(BLOCK_STORAGE)
    widget = visit()
    widget.expect_texts("already here")

    widget.write("Liftoff!", name="Gus")
    expect(widget.comment("Liftoff!")).to_contain_text("Gus")
    widget.press("already here", "Reply")
    page.get_by_placeholder("Reply to").fill("A reply")
    page.keyboard.press("Control+Enter")

    widget.expect_texts("Liftoff!", "already here", "A reply")
    expect(widget.heading).to_have_text("3 comments")
    assert Comment.objects.get(text="A reply").parent.text == "already here"


def test_double_click_on_send_makes_one_comment(visit):
    widget = visit()
    widget.field.fill("Only once")
    widget.page.get_by_placeholder("Your name").fill("Gus")

    widget.button("Send").dblclick()

    widget.expect_texts("Only once")
    expect(widget.field).to_have_value("")
    assert Comment.objects.count() == 1


def test_draft_survives_a_lost_answer_and_a_reload_and_the_server_keeps_one(visit, news, post, ana):
    def lose_answer(route):
        route.fetch()
        route.abort()

    widget = visit(by="Ana")
    widget.page.route("**/comments", lose_answer, times=1)
    widget.write("Did it arrive?")
    expect(widget.refusal).to_contain_text("Can’t reach the server")
    post(news, "from her phone", by=ana)  # Now only the key shows that the retry is one.

    widget.page.reload()
    expect(widget.field).to_have_value("Did it arrive?")
    widget.button("Send").click()

    expect(widget.field).to_have_value("")
    assert Comment.objects.filter(text="Did it arrive?").count() == 1


def test_reply_draft_reopens_after_a_reload_until_cancelled(visit, news, post):
    post(news, "question")
    widget = visit()
    widget.press("question", "Reply")
    reply = widget.page.get_by_placeholder("Reply to")
    reply.fill("half an answer")

    widget.page.reload()
    expect(reply).to_have_value("half an answer")
    widget.button("Cancel").click()
    widget.press("question", "Reply")

    expect(reply).to_have_value("")


def test_own_comment_shows_after_a_reload_whatever_the_cache_holds(visit, anon, news, post):
    post(news, "earlier")
    stale = anon.get("/comments?site=news.org&page=p9").json()
    widget = visit(by="Ana")
    widget.write("mine")
    widget.expect_texts("mine", "earlier")

    cors = {"Access-Control-Allow-Origin": "*"}
    widget.page.route("**/comments?*", lambda route: route.fulfill(json=stale, headers=cors))
    widget.page.reload()

    widget.expect_texts("mine", "earlier")
    expect(widget.heading).to_have_text("2 comments")


def test_held_comment_stays_for_its_author_across_a_reload(visit, news, read):
    set_rules(news, hold_all=True)
    widget = visit()
    widget.write("Patience", name="Gus")
    expect(widget.comment("Patience")).to_contain_text("Awaiting approval")

    widget.page.reload()

    expect(widget.comment("Patience")).to_contain_text("Awaiting approval")
    assert read(news).texts == []


def test_refusal_says_why_beside_the_box_in_the_readers_language(page, host, news):
    set_rules(news, banned_words="turnip")
    page.goto(host(element(), lang="de-AT"))
    widget = Widget(page)
    widget.field.fill("a turnip")
    page.locator(".account input").fill("Gus")

    widget.button("Senden").click()

    expect(widget.refusal).to_have_text("Diese Website erlaubt „turnip“ nicht.")
    expect(widget.field).to_have_value("a turnip")


def test_toolbar_formats_and_preview_shows_the_servers_rendering(visit):
    widget = visit()
    widget.field.fill("loud <img src=x> ld.so")
    widget.field.evaluate("field => field.setSelectionRange(0, 5)")
    widget.button("Bold").click()
    widget.button("Quote").click()
    expect(widget.field).to_have_value("> **loud** <img src=x> ld.so")

    widget.button("Preview").click()

    preview = widget.page.locator(".preview")
    expect(preview).to_have_text("loud <img src=x> ld.so")
    expect(preview.locator("blockquote strong")).to_have_text("loud")
    expect(preview.locator("a, img")).to_have_count(0)


def test_author_edits_the_exact_source_and_deletes(visit, news, post, ana):
    mine = post(news, "&lt;script&gt;", by=ana)
    post(news, "a reply", parent=mine)
    widget = visit(by="Ana")
    field = widget.page.get_by_label("Edit your comment")

    widget.choose("<script>", "Edit")
    expect(field).to_have_value("&lt;script&gt;")
    widget.button("Save").click()
    expect(field).to_have_count(0)
    expect(widget.comment("<script>")).not_to_contain_text("edited")

    widget.choose("<script>", "Edit")
    field.fill("better")
    widget.button("Save").click()
    expect(widget.comment("better")).to_contain_text("edited")

    widget.choose("better", "Delete")
    widget.button("Delete").click()
    widget.expect_texts("a reply")
    expect(widget.page.get_by_text("Deleted by its author")).to_be_visible()
    expect(widget.heading).to_have_text("1 comment")


def test_guest_gives_a_name_to_vote_and_can_change_the_vote(visit, news, post, wait_for):
    comment = post(news, "Vote for me")
    widget = visit()
    score = widget.page.locator(".score")

    widget.button("Upvote").click()
    widget.page.get_by_placeholder("Your name").fill("Gus")
    widget.page.keyboard.press("Enter")
    expect(score).to_have_text("1")
    widget.button("Downvote").click()
    expect(score).to_have_text("-1")
    wait_for(lambda: Comment.objects.get(id=comment.id).score == -1)

    widget.page.reload()
    expect(widget.button("Downvote")).to_have_attribute("aria-pressed", "true")


def test_refused_vote_is_taken_back_and_explained(visit, news, post, ben):
    post(news, "Vote for me")
    widget = visit(by="Ben")

    widget.button("Upvote").click()

    expect(widget.comment("Vote for me")).to_contain_text("You are banned")
    expect(widget.page.locator(".score")).to_have_text("0")
