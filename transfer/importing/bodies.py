"""An imported body as Hubbub stores it. Every one is sanitised, whatever wrote it."""

import re

from comments import markup
from core.text import clean_text
from transfer.readers.records import Markup, SourceComment

# WordPress stops at 65,525 characters, and Disqus at 25,000.
MAX_BODY_CHARACTERS = 500_000
# An HTML parser's time grows with the square of the nesting.
MAX_TAGS = 25_000

_RENDER = {
    Markup.HTML: markup.sanitise,
    Markup.MARKDOWN: markup.render,
    Markup.MIXED: markup.render_mixed,
}
_BREAK = re.compile(r"<br>|</(?:p|li|pre|blockquote)>")


def is_too_long(comment: SourceComment) -> bool:
    longest = max(len(comment.body), len(comment.text))
    return longest > MAX_BODY_CHARACTERS or (
        longest > MAX_TAGS and comment.body.count("<") > MAX_TAGS
    )


def read_body(comment: SourceComment) -> tuple[str, str]:
    """Returns the text, which search and the spam filter read, and the HTML."""
    body = clean_text(comment.body)
    html = _RENDER[comment.markup](body)
    if "<p></p>" in html:  # What is left where a block stood inside a paragraph.
        html = markup.sanitise(html).replace("<p></p>", "").strip()
    text = clean_text(comment.text) if comment.markup == Markup.HTML else body
    return text or markup.to_text(_BREAK.sub("\n", html)).strip(), html
