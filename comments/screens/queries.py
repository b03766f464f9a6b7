"""The reads behind a screen: prepared SQL on the event loop, each on one shard.

The planner takes any page for an average, tiny one. So a read of many rows asks for the order of
the index that it is written for: `fetch` runs with sorting off, which leaves only that index.
"""

# ruff: noqa: S608  (only this module's constants are formatted into SQL)

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from comments.ids import derive_page_id, merged_id, no_such_comment, root_id, split_id
from comments.models import INDEXED_PATH_LENGTH, ROOT_PATH, is_closed
from comments.schemas import ROW_COLUMNS, CommentRow, read_row
from comments.screens.layout import LEVELS, Branch
from comments.screens.sorts import SORTS, Position
from core.db.postgres import fetch
from sites.access import no_such_site

MAX_ANCESTORS = 5
# A branch too large to read whole gives its first replies,
FIRST_REPLIES = 30
# and then, level by level, this many (of each comment, in all).
DEEPER_REPLIES = ((3, 60), (2, 30), (2, 20), (2, 10))

_COLUMNS = ", ".join(ROW_COLUMNS)
_PATH = f"left(path, {INDEXED_PATH_LENGTH})"

_SITE_AND_PAGE_ID = """
    SELECT (SELECT page_id FROM comments_pagekey WHERE site_id = %(site)s AND key = %(key)s)
    FROM sites_site WHERE name = %(site)s
"""
_SITE_AND_PAGE_IDS = """
    SELECT k.key, k.page_id FROM sites_site s
    LEFT JOIN comments_pagekey k ON k.site_id = %(site)s AND k.key = ANY(%(keys)s)
        AND k.site_id = s.name
    WHERE s.name = %(site)s
"""
_COUNTS = "SELECT id, count FROM comments_page WHERE id = ANY(%s)"
_PAGE = """
    SELECT merged_into_id, merge_offset, version, count, closed, page.created, close_after_days
    FROM comments_page page JOIN sites_site ON name = site_id
    WHERE id = %s AND last_number >= %s
"""
_ANCHOR = f"""
    SELECT {_COLUMNS}, {_PATH}, ARRAY(
        WITH RECURSIVE above (id, distance) AS (
            SELECT anchor.parent_id::text, 1
            UNION ALL
            SELECT (
                SELECT parent_id::text FROM comments_comment c
                WHERE c.page_id = %(page)s AND c.id = above.id
            ), distance + 1
            FROM above WHERE distance < {MAX_ANCESTORS}
        )
        SELECT id FROM above
    )
    FROM comments_comment anchor
    WHERE page_id = %(page)s AND id = %(id)s AND shown AND parent_id IS NOT NULL
"""
_BY_IDS = f"""
    SELECT {_COLUMNS} FROM unnest(%(ids)s::text[]) asked, LATERAL (
        SELECT * FROM comments_comment WHERE page_id = %(page)s AND id = asked LIMIT 1
    ) found
    WHERE parent_id IS NOT NULL
"""
_HIDDEN_BY_IDS = f"{_BY_IDS} AND state <> 'visible'"
# Past the indexed length this also finds cousins, which the layout leaves out.
_LEVELS = f"""
    SELECT found.* FROM unnest(%(depths)s::int[]) level, LATERAL (
        SELECT {_COLUMNS} FROM comments_comment
        WHERE page_id = %(page)s AND shown AND depth = level
            AND {_PATH} >= %(path)s AND {_PATH} < %(path)s || '~'
        ORDER BY {_PATH} LIMIT %(limit)s
    ) found
    LIMIT %(limit)s
"""


class PageVersion(NamedTuple):
    """All that a screen depends on besides its rows, which `version` stands for."""

    page_id: str
    anchor_id: str
    version: object = None
    visible: int = 0
    closed: bool = False


class Anchor(NamedTuple):
    """The comment, or the page's root, that a screen hangs from."""

    id: str
    depth: int = 1
    path: str = ROOT_PATH
    row: CommentRow | None = None
    ancestors: Sequence[str] = ()


async def find_page(site_id: str, key: str) -> PageVersion:
    if not (rows := await fetch(_SITE_AND_PAGE_ID, {"site": site_id, "key": key})):
        raise no_such_site(site_id)
    if page_id := rows[0][0]:
        return await find_thread(root_id(page_id))
    page_id = derive_page_id(site_id, key)
    return PageVersion(page_id, root_id(page_id))


async def find_thread(comment_id: str) -> PageVersion:
    while True:
        page_id, number = split_id(comment_id)
        if not (rows := await fetch(_PAGE, [page_id, number])):
            raise no_such_comment()
        [(merged_into, offset, version, visible, closed, created, close_after_days)] = rows
        if not merged_into:
            break
        comment_id = merged_id(comment_id, merged_into, offset)
    closed = is_closed(closed, created, close_after_days)
    # With its date, so that a page deleted and made again does not repeat a version.
    return PageVersion(page_id, comment_id, (version, created), visible, closed)


async def page_exists(page_id: str) -> bool:
    return bool(await fetch(_PAGE, [page_id, 0]))


async def count_comments(site_id: str, keys: Sequence[str]) -> dict[str, int]:
    """The visible comments under each key that has a page."""
    if not (rows := await fetch(_SITE_AND_PAGE_IDS, {"site": site_id, "keys": list(keys)})):
        raise no_such_site(site_id)
    page_ids = {key: page_id for key, page_id in rows if key}
    counts = dict(await fetch(_COUNTS, [list(page_ids.values())])) if page_ids else {}
    return {key: counts.get(page_id, 0) for key, page_id in page_ids.items()}


async def read_comments(page_id: str, ids: list[str], *, hidden: bool = False) -> list[CommentRow]:
    """In the order asked for: all of them, or only those that are not visible."""
    sql = _HIDDEN_BY_IDS if hidden else _BY_IDS
    return list(map(read_row, await fetch(sql, {"page": page_id, "ids": ids}))) if ids else []


async def read_anchor(head: PageVersion) -> Anchor:
    if head.anchor_id == root_id(head.page_id):
        return Anchor(head.anchor_id)
    if not (rows := await fetch(_ANCHOR, {"page": head.page_id, "id": head.anchor_id})):
        raise no_such_comment()
    *columns, path, ancestors = rows[0]
    row = read_row(columns)
    return Anchor(row.id, row.depth, path, row, ancestors[: row.depth - 2])


async def read_whole(anchor: Anchor, levels: int, max_rows: int) -> Branch | None:
    """Every reply within these levels, by a range scan on the path; None if there are too many."""
    params = {
        "page": split_id(anchor.id)[0],
        "depths": [anchor.depth + level for level in range(1, levels + 1)],
        "path": anchor.path,
        "limit": max_rows + 1,
    }
    rows = await fetch(_LEVELS, params)
    return Branch(anchor.id, list(map(read_row, rows))) if len(rows) <= max_rows else None


async def read_first(anchor: Anchor, levels: int, sort: str, after: Position | None) -> Branch:
    """The first few replies of each comment, from the index of that order, whatever the width."""
    params = {"page": split_id(anchor.id)[0], "parent": anchor.id, "floor": anchor.depth + levels}
    if after:
        params |= {f"after{place}": value for place, value in enumerate(SORTS[sort].key(after))}
    rows = list(map(read_row, await fetch(_first_replies_sql(sort, bool(after)), params)))

    # One reply too many was read, to learn whether there are more.
    first = [row for row in rows if row.parent_id == anchor.id]
    if has_more := len(first) > FIRST_REPLIES:
        rows.remove((min if SORTS[sort].descending else max)(first, key=SORTS[sort].key))
    return Branch(anchor.id, rows, has_more)


@cache
def _first_replies_sql(sort: str, has_cursor: bool) -> str:
    _, columns, descending = SORTS[sort]
    order = ", ".join(f"{column} DESC" if descending else column for column in columns)
    cursor = ", ".join(f"%(after{place})s" for place in range(len(columns)))
    after = f"AND ({', '.join(columns)}) {'<' if descending else '>'} ({cursor})"

    def replies(parent: str, limit: int, condition: str = "") -> str:
        return f"""
            SELECT {_COLUMNS} FROM comments_comment
            WHERE page_id = %(page)s AND parent_id = {parent} AND shown {condition}
            ORDER BY {order} LIMIT {limit}
        """

    levels = [replies("%(parent)s", FIRST_REPLIES + 1, after if has_cursor else "")]
    for above, (each, in_all) in enumerate(DEEPER_REPLIES):
        levels.append(f"""
            SELECT reply.* FROM level{above} above, LATERAL ({replies("above.id", each)}) reply
            WHERE above.replies > 0 AND above.depth < %(floor)s
            LIMIT {in_all}
        """)
    named = ", ".join(f"level{level} AS ({sql})" for level, sql in enumerate(levels))
    return f"WITH {named} " + " UNION ALL ".join(f"TABLE level{level}" for level in range(LEVELS))
