"""Driving the comment widget as a reader would."""

from playwright.sync_api import expect

from comments import markup
from comments.actions import bulk
from comments.actions.pages import create_page
from comments.keys import normalise_key
from posting.authors import Author


def element(site="news.org", page="p9", **attributes):
    written = {"site": site, "page": page, **attributes}
    pairs = " ".join(f'{name}="{value}"' for name, value in written.items() if value is not None)
    return f"<hubbub-comments {pairs}></hubbub-comments>"


def fill_page(site, rows, page="p9"):
    """Saves (text, parent's text or None, other fields) rows. Returns the comments by text."""
    page_id = create_page(site, normalise_key(page))
    made = {}
    for text, parent, given in rows:
        fields = {
            "author": Author(None, "Dara Novak", "guest"),
            "html": markup.render(text),
            **given,
        }
        made[text] = bulk.NewComment(page_id=page_id, parent=made.get(parent), text=text, **fields)
    bulk.bulk_insert(list(made.values()))
    return made


def chain(length):
    return [(f"level {n}", f"level {n - 1}", {}) for n in range(1, length + 1)]


class Widget:
    def __init__(self, page):
        self.page = page
        self.heading = page.locator("hubbub-comments h2")
        self.texts = page.locator("article > div > .text")
        self.field = page.locator(".frame > .box textarea")
        self.refusal = page.locator("[part=refusal]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def comment(self, text):
        return self.page.locator("article", has=self.page.get_by_text(text, exact=True))

    def press(self, text, name):
        self.comment(text).get_by_role("button", name=name, exact=True).click()

    def choose(self, text, item):
        self.press(text, "More actions")
        self.press(text, item)

    def write(self, text, name=None):
        self.field.fill(text)
        if name:
            self.page.get_by_placeholder("Your name").fill(name)
        self.button("Send").click()

    def expect_texts(self, *texts):
        expect(self.texts).to_have_text(list(texts))


NOTE_SOCKETS = """
window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); window.socket = this; }
}"""


def wait_for_socket(page, state="OPEN"):
    page.wait_for_function(f"() => window.socket?.readyState == WebSocket.{state}")
