"""Streaming the records of an XML export."""

from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from core.refusals import BadInput
from transfer.importing.report import one_line
from transfer.readers.files import CHUNK_BYTES, Source

Element = etree._Element
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))


def read_elements(source: Source, *tags: str) -> Iterator[Element]:
    """Yield each finished element with one of the tags. The caller `discard`s those it has read."""
    # Recovery is on for undeclared prefixes alone: past a fatal error it drops text unannounced.
    parser = etree.XMLPullParser(
        tag=tags,
        recover=True,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    checked = False
    for chunk in _read_chunks(source):
        parser.feed(chunk)
        _check_no_errors(parser, "broken")
        for _, element in parser.read_events():
            if not checked:
                _check_no_entities(element)
                checked = True
            yield element
    parser.close()
    _check_no_errors(parser, "truncated or broken")


def discard(element: Element, source: Source) -> None:
    """Free an element and all before it. Its tail stays, as the parser may still be writing it."""
    element.clear(keep_tail=True)
    while (parent := element.getparent()) is not None:
        while element.getprevious() is not None:
            del parent[0]
        element = parent
    source.end_record()


def get_name(element: Element) -> str:
    """Its name without namespace or prefix, declared or not."""
    return _strip_prefix(str(element.tag))


def is_true(text: str | None) -> bool:
    return text is not None and text.strip().lower() in {"true", "1"}


@lru_cache(maxsize=256)
def _strip_prefix(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2]


def _read_chunks(source: Source) -> Iterator[bytes]:
    """Leave out what XML forbids and WordPress writes: control characters and leading blanks."""
    controls = b"" if b"\0" in source.head[:4] else _CONTROLS  # In UTF-16 they are half letters.
    yield source.read(CHUNK_BYTES).translate(None, controls).lstrip(b"\xef\xbb\xbf \t\r\n")
    while chunk := source.read(CHUNK_BYTES):
        yield chunk.translate(None, controls)


def _check_no_errors(parser: etree.XMLPullParser, fault: str) -> None:
    for error in parser.feed_error_log.filter_from_fatals():
        cause = one_line(error.message).removesuffix(".")
        raise BadInput("bad_xml", f"The XML is {fault} at line {error.line}: {cause}.")


def _check_no_entities(element: Element) -> None:
    info = element.getroottree().docinfo
    if info.internalDTD is not None and (info.system_url or info.internalDTD.entities()):
        raise BadInput("bad_xml", "The XML declares entities or a DTD, as no export does.")
