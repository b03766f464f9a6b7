"""Disqus's XML export: flat `thread` and `post` records."""

from collections.abc import Iterator
from hashlib import sha256
from html import unescape

from transfer.readers.files import Source
from transfer.readers.records import Note, Record, SourceComment, SourcePage, parse_time
from transfer.readers.xmlstream import Element, discard, get_name, is_true, read_elements

ID = "{http://disqus.com/disqus-internals}id"


def read(source: Source) -> Iterator[Record]:
    for element in read_elements(source, "{*}thread", "{*}post"):
        if not len(element):
            continue  # A post's reference to its thread.
        if get_name(element) == "post":
            yield _read_post(element)
        else:
            yield from _read_thread(element)
        discard(element, source)


def _read_thread(element: Element) -> Iterator[Record]:
    fields = _read_fields(element)
    deleted = is_true(fields.get("isDeleted"))
    page = SourcePage(
        key=element.get(ID, ""),
        url=fields.get("link", ""),
        identifier=fields.get("id", ""),
        title=unescape(fields.get("title", "")),
        closed=deleted or is_true(fields.get("isClosed")),
    )
    yield page
    if deleted:
        yield Note(page.url, "The thread was deleted in Disqus; its comments come in, closed")


def _read_post(element: Element) -> SourceComment:
    fields = _read_fields(element)
    body, created = fields.get("message", ""), fields.get("createdAt", "")
    page, name = fields.get("thread", ""), fields.get("name", "")
    key = element.get(ID) or sha256(f"{page} {created} {name} {body}".encode()).hexdigest()[:20]
    if is_true(fields.get("isDeleted")):
        state = "deleted"
    elif is_true(fields.get("isSpam")):
        state = "spam"
    else:
        state = "visible" if is_true(fields.get("isApproved", "true")) else "held"
    return SourceComment(
        key=f"disqus:{key}",
        source_id=f"disqus:{key}",
        page=page,
        parent=f"disqus:{parent}" if (parent := fields.get("parent")) else "",
        author="" if is_true(fields.get("isAnonymous")) else fields.get("username", ""),
        name=name,
        created=parse_time(created),
        state=state,
        body=body,
    )


def _read_fields(element: Element) -> dict[str, str]:
    """Each descendant's text or, for a reference, its target. One pass is quicker than `find`."""
    return {
        get_name(field): (field.text or "").strip() or field.get(ID, "")
        for field in element.iterdescendants("*")
    }
