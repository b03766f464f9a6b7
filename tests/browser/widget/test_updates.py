from playwright.sync_api import expect

from tests.browser.widget.driver import chain, fill_page, wait_for_socket


def test_new_comments_wait_behind_a_button_and_a_removed_one_never_shows(visit, news, post, lia):
    first = post(news, "first")
    widget = visit(listening=True)
    post(news, "a reply", parent=first)
    rude = post(news, "rude")
    post(news, "another")
    expect(widget.button("3 new comments")).to_be_visible()
    widget.expect_texts("first")

    lia.post(f"/comments/{rude.id}/remove")
    widget.button("2 new comments").click()

    widget.expect_texts("another", "first", "a reply")
    expect(widget.heading).to_have_text("3 comments")
    expect(widget.page.locator("[part=new]")).to_be_hidden()


def test_edits_and_removals_apply_in_place(visit, news, post, ana, lia):
    parent = post(news, "parent", by=ana)
    child = post(news, "child", parent=parent)
    widget = visit(listening=True)

    ana.patch(f"/comments/{parent.id}", json={"text": "reworded"})
    widget.expect_texts("reworded", "child")
    lia.post(f"/comments/{parent.id}/remove")
    widget.expect_texts("child")
    expect(widget.page.get_by_text("Removed by a moderator")).to_be_visible()
    lia.post(f"/comments/{child.id}/remove")

    expect(widget.page.locator("article")).to_have_count(0)
    expect(widget.page.get_by_text("No comments yet")).to_be_visible()


def test_socket_rests_out_of_view_and_what_was_missed_is_caught_up(visit, news, post, lia):
    seen = post(news, "seen before")
    widget = visit(listening=True)
    rude = post(news, "rude")
    expect(widget.button("1 new comment")).to_be_visible()
    host_element = widget.page.locator("hubbub-comments")

    host_element.evaluate("node => (node.style.marginTop = '5000px')")
    wait_for_socket(widget.page, "CLOSED")
    post(news, "while away")
    for comment in [rude, seen]:
        lia.post(f"/comments/{comment.id}/remove")
    host_element.scroll_into_view_if_needed()
    widget.button("1 new comment").click()

    widget.expect_texts("while away")


def test_removals_before_the_socket_opens_apply_on_a_page_of_many_screens(visit, page, news, lia):
    made = fill_page(news, [*chain(2), *((f"later {n}", None, {}) for n in range(160))])

    def remove_then_load(route):
        for text in ["level 1", "later 0"]:
            lia.post(f"/comments/{made[text].id}/remove")
        route.continue_()

    page.route("**/actions/actions.js", remove_then_load)
    widget = visit()

    expect(widget.heading).to_have_text("160 comments")
    assert widget.texts.all_inner_texts()[:2] == ["level 2", "later 1"]
    expect(page.get_by_text("Removed by a moderator")).to_be_visible()
