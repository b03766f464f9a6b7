"""The hot routes: screens, counts and posting."""

from typing import Annotated

from cachetools import LRUCache
from msgspec import Meta, Struct

from comments.keys import normalise_key
from comments.kind import NESTED
from comments.schemas import present_in_private
from comments.screens import queries
from comments.screens.builder import ThreadQuery, read_page
from comments.screens.cache import screens
from comments.screens.layout import LEVELS, Window
from comments.screens.sorts import SORTS
from comments.screens.sync import find_gone
from core.hot import Request, Response, json_response
from core.refusals import BadInput
from posting.intake import Submission, submit
from sites.access import site_key
from sites.install_checks import record_widget_load

MAX_COUNTS = 100
_MAX_REMEMBERED_QUERY_BYTES = 400
_LEVELS = {str(levels): levels for levels in range(1, LEVELS + 1)}

# Reading a query and normalising its URL would take longer than the rest of a cached answer.
_queries: LRUCache[bytes, ThreadQuery] = LRUCache(20_000)


class Posting(Struct):
    site: str
    page: str
    text: str
    parent: str | None = None
    url: Annotated[str | None, Meta(description="Where a new page's permalinks lead.")] = None
    title: Annotated[str | None, Meta(description="A new page's title.")] = None


class Counts(Struct):
    counts: dict[str, int]


async def page_screen(request: Request) -> Response:
    raw: bytes = request.scope["query_string"]
    if not (query := _queries.get(raw)):
        query = ThreadQuery(Window(_read_sort(request)), *read_page(request))
        if len(raw) <= _MAX_REMEMBERED_QUERY_BYTES:
            _queries[raw] = query
    entry = await screens.get(query)
    # A page on Hubbub's own origin sends no Origin, and says "same-origin" instead.
    origin = request.header(b"origin") or request.header(b"sec-fetch-site")
    if origin != entry.origin:
        entry.origin = origin
        record_widget_load(query.site_id, query.key, origin)
    return entry.answer(request)


async def thread_screen(request: Request, comment: str) -> Response:
    return (await screens.get(ThreadQuery(_read_window(request), comment_id=comment))).answer(
        request
    )


async def page_html(request: Request) -> Response:
    query = ThreadQuery(Window(_read_sort(request)), *read_page(request), as_html=True)
    return (await screens.get(query)).answer(request)


async def thread_html(request: Request, comment: str) -> Response:
    query = ThreadQuery(_read_window(request), comment_id=comment, as_html=True)
    return (await screens.get(query)).answer(request)


async def counts(request: Request) -> Response:
    pages = request.query.get("page", [])
    if not 0 < len(pages) <= MAX_COUNTS:
        raise BadInput("invalid", f"page: Ask for between 1 and {MAX_COUNTS} pages.")
    keys = {page: normalise_key(page) for page in pages}
    found = await queries.count_comments(site_key(request.param("site")), list(keys.values()))
    answer = Counts({page: found.get(key, 0) for page, key in keys.items()})
    return json_response(answer, headers={"Cache-Control": "public, max-age=0, s-maxage=5"})


async def gone(request: Request) -> Response:
    answer = await find_gone(request.param("ids").split())
    return json_response(answer, headers={"Cache-Control": "no-store"})


async def post_comment(request: Request) -> Response:
    body = await request.json(Posting)
    sent = {"page": body.page, "parent": body.parent, "url": body.url, "title": body.title}
    options = {name: value for name, value in sent.items() if value}
    # By its key, so that every spelling of a page's URL joins one queue.
    submission = Submission(request, body.text, body.site, options)
    comment = await submit(NESTED, normalise_key(body.page), submission)
    return json_response(present_in_private(comment), 201, {"Cache-Control": "no-store"})


def _read_sort(request: Request) -> str:
    if (sort := request.param("sort", "top")) not in SORTS:
        raise BadInput("invalid", "sort: Use top, new or old.")
    return sort


def _read_window(request: Request) -> Window:
    if not (levels := _LEVELS.get(request.param("levels", str(LEVELS)))):
        raise BadInput("invalid", f"levels: Use a number from 1 to {LEVELS}.")
    return Window(_read_sort(request), request.param("after", ""), levels)
