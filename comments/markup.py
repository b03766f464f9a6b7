"""Markdown to HTML, and the one sanitiser that all stored HTML has been through."""

import re
from html import escape, unescape

import nh3
from linkify_it import LinkifyIt
from markdown_it import MarkdownIt

_LINK = re.compile("https?://|mailto:", re.IGNORECASE | re.ASCII)
_CLEANER = nh3.Cleaner(
    tags={
        *("p", "br", "blockquote", "ul", "ol", "li", "pre", "code"),
        *("a", "em", "strong", "b", "i", "u", "s", "del", "q", "sub", "sup"),
    },
    attributes={"*": set(), "a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
    link_rel="nofollow ugc",
)
_STRIPPER = nh3.Cleaner(tags=set())


class _Markdown(MarkdownIt):
    def __init__(self, *, html: bool) -> None:
        super().__init__("commonmark", {"html": html, "breaks": True, "linkify": True})
        self.enable(["linkify", "strikethrough"])
        # A reference, used again and again, would turn a short comment into megabytes.
        self.disable(["heading", "lheading", "hr", "image", "reference"])
        # Only what is spelled as a URL is a link: "ld.so" is a file.
        self.linkify = LinkifyIt(
            schemas=dict.fromkeys(["//", "ftp:", "mailto:"]),
            options={"fuzzy_link": False, "fuzzy_email": False},
        )

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return _LINK.match(url) is not None


_MARKDOWN = _Markdown(html=False)
_MARKDOWN_WITH_HTML = _Markdown(html=True)


def render(markdown: str) -> str:
    """What a reader typed. Any HTML in it is shown as text."""
    tokens = _MARKDOWN.parse(markdown)
    html = sanitise(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
    # The parser drops what is nested past its limit, and a lone "+" is a list of nothing.
    is_cut = any(token.level + 1 >= _MARKDOWN.options["maxNesting"] for token in tokens)
    if is_cut or not to_text(html).strip():
        return sanitise("<p>" + escape(markdown).replace("\n", "<br>\n") + "</p>")
    return html


def render_mixed(markdown: str) -> str:
    """Markdown from a product that let HTML through: the harmless tags keep their meaning."""
    return sanitise(_MARKDOWN_WITH_HTML.render(markdown))


def sanitise(html: str) -> str:
    return _CLEANER.clean(html).strip()


def to_text(html: str) -> str:
    return unescape(_STRIPPER.clean(html))
