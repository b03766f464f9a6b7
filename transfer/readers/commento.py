"""Commento's export (version 1), and that of its successor Comentario (versions 1 and 3)."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from core.refusals import BadInput
from sites.models import FOR_GOOD
from transfer.readers.files import Source
from transfer.readers.jsonstream import read_members, shape
from transfer.readers.records import (
    Markup,
    Record,
    SourceAuthor,
    SourceComment,
    SourcePage,
    parse_time,
)

STATES = {"approved": "visible", "flagged": "spam"}
NOBODY = {"", "anonymous", "00000000-0000-0000-0000-000000000000", "0" * 64}


class Commenter(Struct, rename="camel"):
    id: str = ""
    commenter_hex: str = ""
    name: str = ""
    is_commenter: bool = True
    is_moderator: bool = False


class CommentV1(Struct, rename="camel"):
    comment_hex: str
    commenter_hex: str = ""
    parent_hex: str = "root"
    domain: str = ""
    host: str = ""
    url: str = ""
    path: str = ""
    markdown: str = ""
    html: str = ""
    creation_date: str = ""
    state: str = ""
    deleted: bool = False
    score: int = 0


class PageV3(Struct, rename="camel"):
    id: str
    path: str = ""
    title: str = ""
    is_readonly: bool = False


class CommentV3(Struct, rename="camel"):
    id: str
    page_id: str
    parent_id: str = ""
    user_created: str = ""
    author_name: str = ""
    markdown: str = ""
    html: str = ""
    created_time: str = ""
    edited_time: str = ""
    is_approved: bool = False
    is_pending: bool = False
    is_deleted: bool = False
    is_sticky: bool = False
    score: int = 0


def read(source: Source) -> Iterator[Record]:
    seen: Counter[str] = Counter()
    for name, member in read_members(source):
        if not isinstance(member, dict):
            if name == "version" and member not in {1, 3, "1", "3"}:
                detail = f"Hubbub reads Commento versions 1 and 3, not {member!r:.20}."
                raise BadInput("unknown_format", detail)
            continue
        value = {key: field for key, field in member.items() if field != "undefined"}
        where = f"{name}[{seen[name]}]"
        seen[name] += 1
        if name == "commenters":
            yield _read_commenter(shape(value, Commenter, where))
        elif name == "pages":
            page = shape(value, PageV3, where)
            yield SourcePage(key=page.id, url=page.path, title=page.title, closed=page.is_readonly)
        elif name == "comments" and "pageId" in value:
            yield _read_v3(shape(value, CommentV3, where))
        elif name == "comments":
            yield from _read_v1(shape(value, CommentV1, where))


def _read_commenter(commenter: Commenter) -> SourceAuthor:
    """A domain keeps a person out by making them read-only: neither commenter nor moderator."""
    key = commenter.id or commenter.commenter_hex
    may_post = commenter.is_commenter or commenter.is_moderator or key in NOBODY
    return SourceAuthor(
        key=key,
        name=commenter.name,
        badge="moderator" if commenter.is_moderator else "",
        banned_until=None if may_post else FOR_GOOD,
    )


def _read_v1(row: CommentV1) -> Iterator[Record]:
    url, host = row.url or row.path, row.domain or row.host
    if "://" not in url:
        url = (f"https://{host}" if host else "") + "/" + url.removeprefix("/")
    # Commento's export leaves the flag false: only the text that it puts in shows a deletion.
    is_deleted = row.deleted or row.markdown == "[deleted]"
    yield SourcePage(key=url, url=url)
    yield SourceComment(
        key=f"commento:{row.comment_hex}",
        source_id=f"commento:{row.comment_hex}",
        page=url,
        parent="" if row.parent_hex in {"", "root"} else f"commento:{row.parent_hex}",
        author="" if row.commenter_hex in NOBODY else row.commenter_hex,
        created=parse_time(row.creation_date),
        state="deleted" if is_deleted else STATES.get(row.state.lower(), "held"),
        body=row.html or row.markdown,
        markup=Markup.HTML if row.html else Markup.MARKDOWN,
        text=row.markdown,
        score=row.score,
    )


def _read_v3(row: CommentV3) -> SourceComment:
    if row.is_deleted:
        state = "deleted"
    elif row.is_pending:
        state = "held"
    else:
        state = "visible" if row.is_approved else "removed"
    return SourceComment(
        key=f"commento:{row.id}",
        source_id=f"commento:{row.id}",
        page=row.page_id,
        parent=f"commento:{row.parent_id}" if row.parent_id else "",
        author="" if row.user_created in NOBODY else row.user_created,
        name=row.author_name,
        created=parse_time(row.created_time),
        state=state,
        body=row.html or row.markdown,
        markup=Markup.HTML if row.html else Markup.MARKDOWN,
        text=row.markdown,
        score=row.score,
        pinned=row.is_sticky,
        edited=parse_time(row.edited_time) is not None,
    )
