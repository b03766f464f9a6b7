"""Remark42's backup: JSON lines, a header with bans and closed pages and then the comments."""

from collections.abc import Iterator
from html import unescape
from typing import Any

from msgspec import Struct, field

from sites.models import FOR_GOOD
from transfer.readers.files import Source
from transfer.readers.jsonstream import read_lines, shape
from transfer.readers.records import (
    Markup,
    Record,
    SourceAuthor,
    SourceComment,
    SourcePage,
    parse_time,
)


class Block(Struct):
    status: bool = False
    until: str = ""


class User(Struct):
    id: str = ""
    name: str = ""
    admin: bool = False
    verified: bool = False
    blocked: Block = field(default_factory=Block)


class Post(Struct):
    url: str = ""
    read_only: bool = False


class Header(Struct):
    users: list[User] = []
    posts: list[Post] = []


class Remark(Struct):
    id: str
    locator: Post
    user: User = field(default_factory=User)
    pid: str = ""
    text: str = ""
    orig: str = ""
    title: str = ""
    time: str = ""
    score: int = 0
    pin: bool = False
    delete: bool = False
    edit: dict[str, Any] = {}


def read(source: Source) -> Iterator[Record]:
    for index, (where, value) in enumerate(read_lines(source)):
        if index == 0 and "id" not in value:
            yield from _read_header(shape(value, Header, where))
        else:
            yield from _read_remark(shape(value, Remark, where))


def _read_header(header: Header) -> Iterator[Record]:
    for post in header.posts:
        yield SourcePage(key=post.url, url=post.url, closed=post.read_only)
    for user in header.users:
        until = (parse_time(user.blocked.until) or FOR_GOOD) if user.blocked.status else None
        yield SourceAuthor(key=user.id, banned_until=until, trusted=user.verified)


def _read_remark(remark: Remark) -> Iterator[Record]:
    url = remark.locator.url
    yield SourcePage(key=url, url=url, title=unescape(remark.title))
    yield SourceComment(
        key=f"remark42:{remark.id}",
        source_id=f"remark42:{remark.id}",
        page=url,
        parent="" if remark.pid in {"", "root"} else f"remark42:{remark.pid}",
        author=remark.user.id,
        name=unescape(remark.user.name),
        badge="moderator" if remark.user.admin else "",
        created=parse_time(remark.time),
        state="deleted" if remark.delete else "visible",
        body=remark.text or remark.orig,
        markup=Markup.HTML if remark.text else Markup.MARKDOWN,
        text=remark.orig,
        score=remark.score,
        pinned=remark.pin,
        edited=parse_time(str(remark.edit.get("time", ""))) is not None,
    )
