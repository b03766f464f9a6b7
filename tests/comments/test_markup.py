import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comments.markup import render, render_mixed, sanitise, to_text

LINK = '<a href="https://a.org/x" rel="nofollow ugc">'


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Liftoff!", "<p>Liftoff!</p>"),
        ("*a* **b** ~~c~~", "<p><em>a</em> <strong>b</strong> <s>c</s></p>"),
        ("a\nb", "<p>a<br>\nb</p>"),
        ("> a", "<blockquote>\n<p>a</p>\n</blockquote>"),
        ("- a", "<ul>\n<li>a</li>\n</ul>"),
        ("```js\n<b>\n```", "<pre><code>&lt;b&gt;\n</code></pre>"),
        ("[a](https://a.org/x)", f"<p>{LINK}a</a></p>"),
        ("See https://a.org/x.", f"<p>See {LINK}https://a.org/x</a>.</p>"),
        ("Run ld.so or a@b.org", "<p>Run ld.so or a@b.org</p>"),
        ("# big", "<p># big</p>"),
        ("+", "<p>+</p>"),
        ("a\n" + "- " * 10 + "b", "<p>a<br>\n" + "- " * 10 + "b</p>"),
        ("مرحبا Django عالم", "<p>مرحبا Django عالم</p>"),
    ],
)
def test_markdown(text, html):
    assert render(text) == html


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "[a](data:text/html,x)",
        "<javascript:alert(1)>",
    ],
)
def test_unsafe_markup_is_shown_as_text(text):
    html = render(text)

    assert (to_text(html), html.count("<")) == (text, 2)


def test_imported_html_keeps_only_harmless_tags():
    dirty = '<b onclick="x" title="t">a</b><script>b</script><a href="https://a.org/x">c</a>'

    assert sanitise(dirty) == f"<b>a</b>{LINK}c</a>"
    assert render_mixed("*a* <u>b</u><iframe></iframe>") == "<p><em>a</em> <u>b</u></p>"


PIECES = [
    *"[]()<>\"'`*!\\\n a",
    "javascript:",
    "https://a.org",
    "<img src=x ",
    "onerror=",
    "&#106;",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_nothing_but_web_links_has_attributes(text):
    for html in render(text), render_mixed(text):
        for element in lxml.html.fragment_fromstring(html, create_parent=True).iter():
            assert set(element.attrib) <= {"href", "rel"}
            assert element.get("href", "https://").startswith("https://")
