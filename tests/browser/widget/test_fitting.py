"""Living in someone else's page."""

import pytest
from playwright.sync_api import expect

from posting.authors import Author
from tests.browser.widget.driver import Widget, chain, element, fill_page
from tests.cast import set_rules, sso_claim

DARK_PAGE = "<style>body { background: #111; color: oklch(0.95 0 0) }</style>"


def test_single_page_app_adds_the_element_late_then_changes_page(page, host, news, post):
    for name in "ab":
        post(news, f"about {name}", page=f"{host.origin}/{name}")
    post(news, "about p9")
    page.goto(host("", path="/a") + "?utm_source=x#top")
    widget = Widget(page)

    page.evaluate("html => (document.querySelector('main').innerHTML += html)", element(page=None))
    widget.expect_texts("about a")
    page.evaluate("history.pushState(null, '', '/b')")
    widget.expect_texts("about b")
    page.go_back()
    widget.expect_texts("about a")
    page.evaluate("document.head.insertAdjacentHTML('beforeend', '<link rel=canonical href=/b>')")
    widget.expect_texts("about b")
    page.locator("hubbub-comments").evaluate("node => node.setAttribute('page', 'p9')")
    widget.expect_texts("about p9")


def test_several_share_a_page_and_a_distant_one_waits(page, host, news, post):
    for name in ["one", "two", "far"]:
        post(news, name, page=name)
    page.goto(
        host(element(page="one") + element(page="two") + "<p>x</p>" * 200 + element(page="far"))
    )
    widget = Widget(page)
    widget.expect_texts("one", "two")

    page.keyboard.press("End")

    widget.expect_texts("one", "two", "far")


def test_counts_on_an_index_page_share_one_request(page, host, news, post):
    post(news, "by id")
    post(news, "by link", page=f"{host.origin}/story")
    others = "".join(
        f'<hubbub-count site="news.org" page="{n}" bare></hubbub-count>' for n in range(40)
    )
    linked = '<a href="/story#comments"><hubbub-count site="news.org"></hubbub-count></a>'
    asked = []
    page.on("request", lambda request: "/counts" in request.url and asked.append(request))

    page.goto(host(f'<hubbub-count site="news.org" page="p9"></hubbub-count>{linked}{others}'))

    expect(page.locator("hubbub-count")).to_have_text(["1 comment", "1 comment", *["0"] * 40])
    assert len(asked) == 1


def test_works_under_the_documented_content_security_policy(page, host, news, post, server):
    post(news, "*hello*")
    policy = (
        f"default-src 'none'; script-src {server}; connect-src {server} ws{server[4:]};"
        " require-trusted-types-for 'script'; trusted-types hubbub"
    )
    page.add_init_script(
        "window.blocked = []; addEventListener('securitypolicyviolation', e => blocked.push(e))"
    )
    page.goto(host(element(), headers={"Content-Security-Policy": policy}))
    widget = Widget(page)

    widget.write("allowed", name="Gus")
    widget.choose("hello", "Report")

    widget.expect_texts("allowed", "hello")
    expect(page.locator(".question")).to_have_css("display", "grid")
    assert page.evaluate("blocked.map(event => event.violatedDirective)") == []


def test_every_request_keeps_the_prefix_that_the_script_came_from(page, host, news, post, server):
    def proxy(route):
        if route.request.url.startswith(f"{server}/talk/"):
            route.fulfill(response=route.fetch(url=route.request.url.replace("/talk/", "/", 1)))
        else:
            route.abort()

    post(news, "hello")
    page.route(f"{server}/**", proxy)
    script = f'<script type="module" src="{server}/talk/embed.js"></script>'

    with page.expect_websocket() as socket:
        page.goto(host((script + element(lang="fr")).encode()))

    expect(Widget(page).heading).to_have_text("1 commentaire")
    assert socket.value.url.startswith(f"ws{server[4:]}/talk/comments/ws?")


def test_takes_the_hosts_font_colours_and_theme(new_page, host, news, post):
    post(news, "[a link](https://example.org)")
    style = """<style>:root { color-scheme: light dark; font-family: Georgia }
        hubbub-comments { --hubbub-accent: teal } ::part(author) { color: purple }</style>"""
    page = new_page(color_scheme="light")
    page.goto(host(element(), head=style))
    frame = page.locator(".frame")
    expect(page.locator(".text")).to_have_css("font-family", "Georgia")
    expect(page.locator(".text a")).to_have_css("color", "rgb(0, 128, 128)")
    expect(page.locator("bdi")).to_have_css("color", "rgb(128, 0, 128)")
    expect(frame).to_have_css("color-scheme", "light")

    page.emulate_media(color_scheme="dark")
    expect(frame).to_have_css("color-scheme", "dark")
    expect(frame).to_have_css("background-color", "rgba(0, 0, 0, 0)")

    page.locator("hubbub-comments").evaluate("node => node.setAttribute('theme', 'light')")
    expect(frame).to_have_css("color-scheme", "light")
    expect(frame).to_have_css("background-color", "rgb(255, 255, 255)")


CLEAR, WHITE, SLATE = "rgba(0, 0, 0, 0)", "rgb(255, 255, 255)", "rgb(23, 25, 28)"
IN_THE_DARK = "<style>@media (prefers-color-scheme: dark) {{ body {{ {} }} }}</style>"


@pytest.mark.parametrize(
    ("head", "scheme", "paper"),
    [
        ('<meta name="color-scheme" content="light dark">', "dark", CLEAR),
        (IN_THE_DARK.format("background: #111; color: #ddd"), "dark", CLEAR),
        (IN_THE_DARK.format("background: linear-gradient(#000, #123); color: #fff"), "dark", CLEAR),
        (IN_THE_DARK.format("background: #111"), "dark", SLATE),
        (IN_THE_DARK.format("color: #aaa"), "light", WHITE),
        ("", "light", CLEAR),
    ],
    ids=["color-scheme", "colours", "picture", "black on black", "grey on white", "always light"],
)
def test_follows_the_system_as_its_page_does_and_stays_readable(
    page, host, news, head, scheme, paper
):
    page.goto(host(element(), head=head))
    frame = page.locator(".frame")
    expect(page.get_by_text("No comments yet")).to_be_visible()

    for system, expected in [("dark", (scheme, paper)), ("light", ("light", CLEAR))]:
        page.emulate_media(color_scheme=system)
        expect(frame).to_have_css("color-scheme", expected[0])
        expect(frame).to_have_css("background-color", expected[1])


def test_theme_that_changed_while_the_widget_was_hidden_is_followed(visit):
    page = visit().page
    expect(page.get_by_text("No comments yet")).to_be_visible()

    page.evaluate("""async () => {
      document.body.style = "display: none; background: #111; color: #eee";
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      document.body.style.display = "";
    }""")

    expect(page.locator(".frame")).to_have_css("color-scheme", "dark")


def test_translated_refusal_names_the_length_limit(visit, news):
    set_rules(news, max_length=1200)
    widget = visit(by="Ana", lang="de")

    widget.field.fill("x" * 1234)
    widget.button("Senden").click()

    expect(widget.refusal).to_have_text("Der Text ist zu lang: Erlaubt sind 1.200 Zeichen.")


def test_arabic_runs_right_to_left_and_each_comment_its_own_way(visit, news):
    fill_page(news, [("أحب Django كثيرًا", None, {}), ("Plain English", None, {})])
    widget = visit(lang="ar")

    expect(widget.heading).to_have_text("تعليقان")
    expect(widget.page.locator(".frame")).to_have_css("direction", "rtl")
    directions = widget.texts.evaluate_all("all => all.map(n => getComputedStyle(n).direction)")
    assert directions == ["rtl", "ltr"]


def test_keyboard_alone_replies_and_works_the_menu(visit, news, post):
    post(news, "question")
    widget = visit(by="Ana")
    keyboard = widget.page.keyboard
    widget.button("Upvote").focus()

    for key in ["Tab", "Tab", "Tab", "Enter"]:
        keyboard.press(key)
    expect(widget.button("Copy link")).to_be_focused()
    keyboard.press("ArrowDown")
    expect(widget.button("Report")).to_be_focused()
    for key in ["Escape", "Shift+Tab", "Enter"]:
        keyboard.press(key)
    expect(widget.page.get_by_placeholder("Reply to")).to_be_focused()
    widget.page.evaluate("() => (onkeydown = (event) => event.preventDefault())")  # Its shortcuts.
    keyboard.type("answer")
    keyboard.press("Control+Enter")

    expect(widget.comment("answer")).to_be_focused()
    expect(widget.page.get_by_role("status")).to_have_text("Your comment is published.")


@pytest.mark.parametrize(("head", "width"), [("", 1200), (DARK_PAGE, 360)], ids=["light", "dark"])
def test_axe_reports_nothing(new_page, host, news, post, axe, head, width):
    rich = "> quote\n\n- [link](https://example.org)\n\n```\n" + "code " * 60 + "\n```"
    made = fill_page(
        news,
        [
            *chain(6),
            (rich, None, {"pinned": True, "author": Author(None, "Dara Novak", "host")}),
            ("gone", None, {"state": "removed"}),
            ("orphan", "gone", {}),
        ],
    )
    set_rules(news, hold_all=True)
    post(news, "held")
    page = new_page(viewport={"width": width, "height": 900})
    url = host(element(sso=sso_claim(news, "Lia", role="moderator")), head=head)
    page.goto(f"{url}#hubbub-{made['level 2'].id}")
    widget = Widget(page)
    widget.field.focus()
    widget.button("Send").click()
    widget.press("level 5", "Reply")
    widget.choose("held", "Ban")
    widget.press("orphan", "More actions")
    expect(widget.button("Pin")).to_be_visible()

    axe(page)

    assert page.evaluate("document.documentElement.scrollWidth") == width
