"""One small streaming reader per format, chosen by what the file starts with."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from core.refusals import BadInput
from transfer.readers import commento, disqus, hubbub, isso, remark42, wordpress
from transfer.readers.files import Source
from transfer.readers.jsonstream import read_first_keys
from transfer.readers.records import Record


class Format(NamedTuple):
    name: str
    read: Callable[[Source], Iterator[Record]]


HUBBUB = Format("Hubbub", hubbub.read)


def get_format(head: bytes) -> Format:
    if head.startswith(b"SQLite format 3\0"):
        return Format("Isso", isso.read)
    text = head.decode(json.detect_encoding(head), "ignore").strip()
    if not text:
        raise BadInput("empty_file", "The file is empty.")
    keys = read_first_keys(text)
    if "hubbub" in keys:
        return HUBBUB
    if keys & {"comments", "commenters", "pages"}:
        return Format("Commento", commento.read)
    if keys & {"users", "posts", "locator"}:
        return Format("Remark42", remark42.read)
    root = re.search(r"<(?:\w+:)?(disqus|rss|html)[\s>/]", text) if text[0] != "{" else None
    if root and root[1] == "disqus":
        return Format("Disqus", disqus.read)
    if root and root[1] == "rss" and re.search(r"wordpress\.org/export|<wp:", text):
        return Format("WordPress", wordpress.read)
    found = {"rss": "an RSS feed, ", "html": "a web page, "}[root[1]] if root else ""
    raise BadInput(
        "unknown_format",
        f"The file is {found}not an export of Disqus, WordPress, Isso, Remark42, Commento,"
        " Comentario or Hubbub.",
    )
