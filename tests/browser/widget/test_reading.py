import json
import re
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from comments.models import Page
from posting.authors import Author
from tests.browser.widget.driver import Widget, chain, element, fill_page


def test_one_request_paints_names_badges_and_times(page, host, news, server):
    hours_ago = timezone.now() - timedelta(hours=3, minutes=5)
    fill_page(
        news,
        [
            (
                "first",
                None,
                {
                    "author": Author(None, "<b>李雷</b>", "guest"),
                    "created": hours_ago,
                    "edited": True,
                },
            ),
            ("second", "first", {"author": Author(None, "Lia Wu", "moderator")}),
        ],
    )
    # Any other call to the API would wait for ever.
    page.route(re.compile(f"{server}/(?!embed.js|widget/|comments[?])"), lambda route: None)
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto(host(element()))
    widget = Widget(page)

    widget.expect_texts("first", "second")
    expect(widget.comment("first")).to_contain_text("<b>李雷</b>Guest3 hours agoedited")
    expect(widget.comment("second")).to_contain_text("Lia WuModeratornow")
    assert [url for url in urls if "/comments?" in url] == [
        f"{server}/comments?site=news.org&page=p9&sort=top"
    ]
    assert all(url.startswith((server, host.origin)) for url in urls)
    assert page.context.cookies() == []


def test_header_and_count_link_agree_and_more_shows_each_comment_once(page, host, news, post):
    fill_page(news, [(f"comment {n}", None, {}) for n in range(170)])
    page.goto(host('<hubbub-count site="news.org" page="p9"></hubbub-count>' + element(sort="new")))
    widget = Widget(page)
    expect(widget.heading).to_have_text("170 comments")
    expect(page.locator("hubbub-count")).to_have_text("170 comments")
    assert widget.texts.count() < 170

    post(news, "arrives meanwhile")
    while widget.button("Show more comments").count():
        shown = widget.texts.count()
        widget.button("Show more comments").click()
        expect(widget.texts).not_to_have_count(shown)

    assert widget.texts.all_inner_texts() == [f"comment {n}" for n in reversed(range(170))]


def test_sort_is_remembered(visit, news):
    fill_page(news, [("older", None, {"score": 5}), ("newer", None, {})])
    widget = visit()
    widget.expect_texts("older", "newer")

    widget.button("Newest").click()
    widget.expect_texts("newer", "older")
    widget.page.reload()

    widget.expect_texts("newer", "older")
    expect(widget.button("Newest")).to_have_attribute("aria-pressed", "true")


def test_replies_fold_and_a_deep_thread_continues_and_returns(visit, news):
    fill_page(news, chain(12))
    widget = visit()
    widget.press("level 2", "Hide replies")
    expect(widget.comment("level 3")).to_be_hidden()
    widget.button("Show 3 replies").click()

    widget.button("Continue this thread").click()
    widget.expect_texts(*(f"level {n}" for n in range(5, 10)))
    widget.button("Continue this thread").click()
    widget.expect_texts(*(f"level {n}" for n in range(9, 13)))
    widget.button("Back").click()
    expect(widget.comment("level 9")).to_be_focused()
    widget.button("All comments").click()

    widget.expect_texts(*(f"level {n}" for n in range(1, 6)))
    expect(widget.comment("level 5")).to_be_focused()


def test_back_forward_and_reload_retrace_a_continued_thread(visit, news):
    fill_page(news, chain(12))
    widget = visit()
    page, address = widget.page, widget.page.url
    page.evaluate("history.replaceState({router: 7}, '')")

    def expect_levels(first, last):
        widget.expect_texts(*(f"level {n}" for n in range(first, last + 1)))

    for levels in [(5, 9), (9, 12)]:
        widget.button("Continue this thread").click()
        expect_levels(*levels)
    for move, levels in [
        (page.go_back, (5, 9)),
        (page.go_back, (1, 5)),
        (page.go_forward, (5, 9)),
        (page.go_forward, (9, 12)),
        (page.reload, (9, 12)),
        (widget.button("All comments").click, (1, 5)),
    ]:
        move()
        expect_levels(*levels)
        assert (page.url, page.evaluate("history.state.router")) == (address, 7)

    page.wait_for_function("() => !navigation.canGoBack")


def test_leaving_a_linked_comment_does_not_bring_it_back(visit, news):
    target = fill_page(news, chain(9))["level 8"]
    widget = visit(fragment=f"#hubbub-{target.id}")
    widget.button("All comments").click()
    widget.button("Continue this thread").click()
    widget.expect_texts(*(f"level {n}" for n in range(5, 10)))

    widget.page.go_back()

    expect(widget.comment("level 5")).to_be_focused()
    widget.expect_texts(*(f"level {n}" for n in range(1, 6)))


def test_link_beyond_the_first_screen_opens_in_context_scrolled_to_and_highlighted(
    page, host, news
):
    target = fill_page(news, chain(9))["level 8"]
    page.goto(host("<p>text</p>" * 400 + element()) + f"#hubbub-{target.id}")
    widget = Widget(page)

    widget.expect_texts("level 7", "level 8", "level 9")
    expect(widget.comment("level 8")).to_be_in_viewport()
    expect(widget.comment("level 8")).to_have_attribute("aria-current", "true")
    widget.button("Show what this replies to").click()
    widget.expect_texts("level 6", "level 7", "level 8", "level 9")


def test_link_cannot_bring_in_another_sites_comment(visit, news, blog, post):
    ours, theirs = post(news, "ours"), post(blog, "theirs")
    widget = visit()
    with widget.page.expect_response(f"**/{theirs.id}/thread?*") as answer:
        widget.page.evaluate(f"location.hash = 'hubbub-{theirs.id}'")
    answer.value.finished()
    widget.page.evaluate("new Promise(requestAnimationFrame)")
    widget.expect_texts("ours")

    widget.page.evaluate(f"location.hash = 'hubbub-{ours.id[:-2]}99'")
    expect(widget.page.get_by_text("That comment is no longer here.")).to_be_visible()


def test_closed_page_has_no_boxes(visit, news):
    fill_page(news, [("last word", None, {})])
    Page.objects.update(closed=True)
    widget = visit()

    expect(widget.page.get_by_text("Comments are closed.")).to_be_visible()
    expect(widget.field).to_have_count(0)
    expect(widget.button("Reply")).to_be_hidden()


def test_failed_load_keeps_the_hosts_fallback_and_can_be_retried(page, host, news, post):
    post(news, "from the server")
    page.route("**/comments?*", lambda route: route.abort(), times=1)
    page.goto(host(element().replace("></", "><p>plain copy</p></")))
    widget = Widget(page)
    expect(page.get_by_text("The comments could not be loaded.")).to_be_visible()
    expect(page.get_by_text("plain copy")).to_be_visible()

    widget.button("Try again").click()

    widget.expect_texts("from the server")
    expect(page.get_by_text("plain copy")).to_be_hidden()


def test_a_real_thread_fits_a_phone_and_every_comment_is_reached_once(
    visit, new_page, news, shared_data
):
    rows = json.loads((shared_data / "threads" / "reddit-n49rw.json").read_text())["comments"]
    states = {False: "visible", True: "deleted"}
    made = fill_page(
        news,
        [
            (r["id"], r["parent"], {"score": r["score"], "state": states[r["deleted"]]})
            for r in rows
        ],
    )
    phone = new_page(viewport={"width": 360, "height": 740})
    widget = visit(on=phone)
    expect(widget.heading).to_have_text(re.compile("1,4"))
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    assert phone.locator(".byline").evaluate_all("all => all.every(n => n.clientWidth > 220)")

    seen = phone.locator("hubbub-comments").evaluate(FOLLOW_EVERY_LINK)

    assert sorted(seen) == sorted(text for text, c in made.items() if c.state == "visible")


FOLLOW_EVERY_LINK = """async ({ shadowRoot: root, style }) => {
  style.display = "none"; // Laying out each of a hundred views would take most of the time.
  const seen = [];
  const click = (button, done) => new Promise((resolve) => {
    const observer = new MutationObserver(() => done() && resolve(observer.disconnect()));
    observer.observe(root, { childList: true, subtree: true });
    button.click();
  });
  const links = (apart) => [...root.querySelectorAll("[part=more]")]
    .filter((button) => button.textContent.startsWith("Continue") == apart);
  async function read(isTop) {
    while (links(false).length) {
      await Promise.all(links(false).map((button) => click(button, () => !button.isConnected)));
    }
    const articles = [...root.querySelectorAll("article")].slice(isTop ? 0 : 1);
    seen.push(...articles.flatMap((each) => each.querySelector(".text")?.textContent ?? []));
    for (const button of links(true)) {
      await click(button, () => !button.isConnected);
      await read(false);
      root.querySelector(".exits button").click();
      await new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
    }
  }
  await read(true);
  return seen;
}"""
