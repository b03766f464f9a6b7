"""The HTML of a post or an edit that is about to be checked."""

import msgspec

from comments import markup
from core.refusals import BadInput
from core.text import clean_text
from posting.checks import Draft

# Any comment fits on a screen, with room to spare.
MAX_HTML_BYTES = 90_000


def render_draft(draft: Draft) -> str:
    """Also shows the draft's check what readers would see."""
    text = clean_text(draft.text).lstrip("\n").rstrip()
    # Text that is too long is about to be refused, and is not worth rendering.
    html = markup.render(text) if len(text) <= draft.commenter.site.max_length else ""
    draft.rendered = markup.to_text(html)
    return html


def check_fits(html: str) -> None:
    if len(msgspec.json.encode(html)) > MAX_HTML_BYTES:
        raise BadInput("too_long", "That has too much formatting to show. Shorten it.")
