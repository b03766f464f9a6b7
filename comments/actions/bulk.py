"""Adding many comments at once, in a fixed number of queries.

Nothing here is checked against a site's rules, mailed or sent to open widgets.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from uuid import UUID

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone
from msgspec.structs import astuple

from comments import tree
from comments.actions.pages import announce_pages
from comments.ids import COMMENT_ID_LENGTH, join_id, root_id, split_id
from comments.models import MAX_COMMENTS_PER_PAGE, STEP_LENGTH, Page, child_path
from core.db.sql import execute
from core.ids import is_id
from posting.authors import AUTHOR_COLUMNS, Author
from posting.models import State
from sites.models import Badge

_GUEST = Author(badge=Badge.GUEST)


@dataclass(slots=True, eq=False, kw_only=True)
class NewComment:
    """`parent` is an earlier NewComment, the id of a stored comment, or None for the top level.

    `html` must have come from comments.markup. An `id` is kept if it is a free one of the page;
    otherwise `bulk_insert` sets it.
    """

    page_id: str
    parent: "NewComment | str | None" = None
    id: str = ""
    author: Author = _GUEST
    text: str = ""
    html: str = ""
    state: str = State.VISIBLE
    reason: str = ""
    revision: int = 0
    score: int = 0
    created: datetime = field(default_factory=timezone.now)
    edited: bool = False
    pinned: bool = False
    source_id: str = ""
    request_key: UUID | None = None

    @property
    def parent_id(self) -> str:
        if isinstance(self.parent, NewComment):
            return self.parent.id
        return self.parent or root_id(self.page_id)


CARRIED = tuple(n for n in NewComment.__slots__ if n not in {"id", "page_id", "parent", "author"})
_COLUMNS = ("id", "page_id", "parent_id", *CARRIED)
_COPY = f"""
    COPY comments_comment
        ({", ".join(_COLUMNS + AUTHOR_COLUMNS)}, site_id, path, depth, numchild, replies)
    FROM STDIN
"""
_READ_NODES = """
    SELECT id, page_id, path, numchild FROM comments_comment
    WHERE id = ANY(%s) AND page_id = ANY(%s)
"""
_UPDATE_PARENTS = """
    UPDATE comments_comment c SET numchild = new.numchild, replies = c.replies + new.replies
    FROM unnest(%s::text[], %s::text[], %s::int[], %s::int[]) new (id, page_id, numchild, replies)
    WHERE c.id = new.id AND c.page_id = new.page_id
    RETURNING c.page_id, c.parent_id, c.state <> 'visible' AND c.replies = new.replies AND c.shown
"""
_UPDATE_PAGES = """
    UPDATE comments_page p
    SET count = new.count, last_number = new.last_number, version = version + 1
    FROM unnest(%s::text[], %s::int[], %s::int[]) new (id, count, last_number)
    WHERE p.id = new.id
    RETURNING p.id
"""


@dataclass(slots=True)
class _Node:
    """A comment's place in the tree, and the replies that this insert gives it."""

    page_id: str
    path: str
    numchild: int = 0
    replies: int = 0


@transaction.atomic
def bulk_insert(comments: Sequence[NewComment]) -> None:
    """Add comments, parents first, to pages that may have comments and be taking more."""
    if not comments:
        return
    pages = _lock_pages({comment.page_id for comment in comments})
    _number(comments, pages)
    stored = _read_nodes({c.parent_id for c in comments} - {c.id for c in comments}, pages)

    nodes = stored.copy()
    for comment in comments:
        parent = nodes[comment.parent_id]
        tree.check_depth(len(parent.path) // STEP_LENGTH)
        parent.numchild += 1
        nodes[comment.id] = _Node(comment.page_id, child_path(parent.path, parent.numchild))
    for comment in reversed(comments):
        is_visible = comment.state == State.VISIBLE
        pages[comment.page_id].count += is_visible
        if comment.parent and (is_visible or nodes[comment.id].replies):
            nodes[comment.parent_id].replies += 1

    _copy(comments, nodes, pages)
    changes = [(id_, node.page_id, node.numchild, node.replies) for id_, node in stored.items()]
    for page_id, parent_id, has_appeared in _update(_UPDATE_PARENTS, changes):
        if has_appeared:
            tree.recount(page_id, parent_id, +1)
    _update(_UPDATE_PAGES, [(page.id, page.count, page.last_number) for page in pages.values()])
    for site_id in {page.site_id for page in pages.values()}:
        announce_pages(site_id, (page.id for page in pages.values() if page.site_id == site_id))


def _lock_pages(ids: set[str]) -> dict[str, Page]:
    # An update takes the locks, because Citus has no FOR UPDATE across shards.
    rows = Page.objects.filter(id__in=ids, merged_into=None)
    if rows.update(version=F("version")) < len(ids):
        raise tree.page_moved()
    return {page.id: page for page in rows.only("site_id", "count", "last_number")}


def _number(comments: Sequence[NewComment], pages: dict[str, Page]) -> None:
    wishes = {
        comment.id: comment
        for comment in comments
        if is_id(comment.id, COMMENT_ID_LENGTH)
        and root_id(comment.page_id) < comment.id <= join_id(comment.page_id, MAX_COMMENTS_PER_PAGE)
    }
    for taken in _read_nodes(wishes, pages):
        del wishes[taken]
    for page_id, number in map(split_id, wishes):
        pages[page_id].last_number = max(pages[page_id].last_number, number)

    for comment in comments:
        if wishes.get(comment.id) is not comment:
            page = pages[comment.page_id]
            page.last_number += 1
            tree.check_size(page.last_number)
            comment.id = join_id(page.id, page.last_number)


def _read_nodes(ids: Iterable[str], pages: Iterable[str]) -> dict[str, _Node]:
    rows = execute(_READ_NODES, [list(ids), list(pages)])
    return {comment_id: _Node(*node) for comment_id, *node in rows}


def _copy(comments: Sequence[NewComment], nodes: dict[str, _Node], pages: dict[str, Page]) -> None:
    read = attrgetter(*_COLUMNS)
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(_COPY) as copy:
        for comment in comments:
            node = nodes[comment.id]
            place = node.path, len(node.path) // STEP_LENGTH, node.numchild, node.replies
            site_id = pages[comment.page_id].site_id
            copy.write_row((*read(comment), *astuple(comment.author), site_id, *place))


def _update(sql: str, rows: Sequence[tuple[object, ...]]) -> list[tuple[str, str, bool]]:
    return execute(sql, [list(column) for column in zip(*rows, strict=True)])
