"""WordPress's WXR export, versions 1.0 to 1.2, which Disqus also takes as its import format."""

import re
from collections.abc import Iterable, Iterator
from html import unescape

from django.utils.html import linebreaks

from transfer.readers.files import Source
from transfer.readers.records import (
    Note,
    Record,
    Skip,
    SourceComment,
    SourcePage,
    parse_time,
    stamp,
)
from transfer.readers.xmlstream import Element, discard, get_name, read_elements

STATES = {"1": "visible", "spam": "spam", "trash": "deleted", "post-trashed": "deleted"}
# Plugins keep other things among the comments, some private, such as a shop's order notes.
PUBLIC_TYPES = {"", "comment", "review"}
POSTS = {"post", "page"}
FIELDS = {
    *("link", "title", "status", "post_type", "post_password", "thread_identifier"),
    *("comment_status", "comment_id", "comment_parent", "comment_type", "comment_approved"),
    *("comment_author", "comment_user_id", "comment_date", "comment_date_gmt", "comment_content"),
}
# Tags and terms are asked for only to be freed: a large blog has megabytes of them.
TAGS = ("item", "{*}comment", "wp:comment", "{*}tag", "{*}term")

_PREFORMATTED = re.compile(r"(<pre\b.*?(?:</pre>|\Z))", re.DOTALL | re.IGNORECASE)
_BREAK_AFTER_BLOCK = re.compile(r"(</?(?:p|ul|ol|li|blockquote|br ?/?)>)\s+", re.IGNORECASE)


def read(source: Source) -> Iterator[Record]:
    items = comments = 0
    item: dict[str, str] = {}
    for element in read_elements(source, *TAGS):
        # An item may hold a great many comments, so its own fields are gathered between them.
        if element.tag == "item":
            item = _read_fields(reversed(element)) | item
            if comments or (item.get("status") == "publish" and item.get("post_type") in POSTS):
                yield from _read_item(item, str(items))
            items, comments, item = items + 1, 0, {}
        elif next(element.iterancestors("item"), None) is not None:
            if get_name(element) != "comment":
                continue
            item = _read_fields(element.itersiblings(preceding=True)) | item
            comments += 1
            yield _read_comment(_read_fields(reversed(element)), str(items), f"{items}.{comments}")
        discard(element, source)


def _read_item(fields: dict[str, str], key: str) -> Iterator[Record]:
    page = SourcePage(
        key=key,
        url=fields.get("link", ""),
        identifier=fields.get("thread_identifier", ""),
        title=unescape(fields.get("title", "")),
        closed=fields.get("comment_status", "").lower() == "closed",
    )
    yield page
    if fields.get("post_password") or fields.get("status") in {"private", "draft"}:
        yield Note(page.url, "The post is not public, but anyone with its URL can read comments")


def _read_comment(fields: dict[str, str], page: str, position: str) -> SourceComment | Skip:
    key = fields.get("comment_id") or position
    if (kind := fields.get("comment_type", "").lower()) not in PUBLIC_TYPES:
        is_ping = kind in {"pingback", "trackback"}
        return Skip(key, "A pingback or trackback" if is_ping else "A plugin's note, not a comment")
    created = parse_time(fields.get("comment_date_gmt", "")) or parse_time(
        fields.get("comment_date", "")
    )
    parent, user = fields.get("comment_parent", ""), fields.get("comment_user_id", "")
    name = unescape(fields.get("comment_author", ""))
    return SourceComment(
        key=key,
        source_id=stamp("wordpress", key, created),
        page=page,
        parent="" if parent == "0" else parent,
        author="" if user in {"", "0"} else f"{user} {name}",  # Every blog has a user 1.
        name=name,
        created=created,
        state=STATES.get(fields.get("comment_approved", "").lower(), "held"),
        body=_add_breaks(fields.get("comment_content", "")),
    )


def _read_fields(last_first: Iterable[Element]) -> dict[str, str]:
    """Texts by name. The first wins: `title` over a later `media:title`."""
    return {
        name: (field.text or "").strip()
        for field in last_first
        if (name := get_name(field)) in FIELDS
    }


def _add_breaks(body: str) -> str:
    """WordPress stores bare newlines, and makes paragraphs of them when it shows a comment."""
    return "".join(
        part if index % 2 else linebreaks(_BREAK_AFTER_BLOCK.sub(r"\1", part.strip()))
        for index, part in enumerate(_PREFORMATTED.split(body))
        if part.strip()
    )
