"""The hot routes: screens, counts and posting."""

from collections.abc import Sequence
from typing import Annotated
from weakref import WeakValueDictionary

from cachetools import LRUCache
from msgspec import Meta, Struct

from comments import actions
from comments.keys import normalise_key
from comments.schemas import ThreadComment, present_in_private
from comments.screens import queries
from comments.screens.builder import ThreadQuery
from comments.screens.cache import screens
from comments.screens.layout import LEVELS, Window
from comments.screens.sorts import SORTS
from comments.screens.sync import find_gone
from core.concurrency.batches import Batcher
from core.hot import Request, Response, json_response
from core.refusals import BadInput, Refusal
from sites.access import check_belongs, check_origin, site_key
from sites.install_checks import record_widget_load
from sites.models import Commenter
from sites.tokens import bad_token, get_commenters

MAX_COUNTS = 100
MAX_POSTS_A_COMMIT = 50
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


# A queue for each page that is being posted to, so that a locked page holds up no other.
_queues: WeakValueDictionary[tuple[str, str], Batcher[tuple[Request, Posting], ThreadComment]] = (
    WeakValueDictionary()
)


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
    queue = _queues.setdefault((site_key(body.site), body.page), Batcher(_post, MAX_POSTS_A_COMMIT))
    comment = await queue.submit((request, body))
    return json_response(comment, 201, {"Cache-Control": "no-store"})


def _post(batch: Sequence[tuple[Request, Posting]]) -> list[ThreadComment | Refusal]:
    commenters = get_commenters(request.token for request, _ in batch)
    admitted = [_admit(request, body, commenters.get(request.token)) for request, body in batch]
    sent = [each for each in admitted if isinstance(each, actions.Submission)]
    site, page = sent[0].commenter.site if sent else None, batch[0][1].page
    saved = actions.post_comments(site=site, page=page, submissions=sent) if site else {}
    answers = [each if isinstance(each, Refusal) else saved[each] for each in admitted]
    return [each if isinstance(each, Refusal) else present_in_private(each) for each in answers]


def _admit(
    request: Request, body: Posting, commenter: Commenter | None
) -> actions.Submission | Refusal:
    if commenter is None:
        return bad_token()
    try:
        check_origin(commenter.site, request.origin)
        check_belongs(commenter, body.site)
    except Refusal as refusal:
        return refusal
    return actions.Submission(
        commenter=commenter,
        text=body.text,
        address=request.address,
        parent=body.parent,
        url=body.url or "",
        title=body.title or "",
        idempotency_key=request.header(b"idempotency-key"),
    )


def read_page(request: Request) -> tuple[str, str]:
    return site_key(request.param("site")), normalise_key(request.param("page"))


def _read_sort(request: Request) -> str:
    if (sort := request.param("sort", "top")) not in SORTS:
        raise BadInput("invalid", "sort: Use top, new or old.")
    return sort


def _read_window(request: Request) -> Window:
    if not (levels := _LEVELS.get(request.param("levels", str(LEVELS)))):
        raise BadInput("invalid", f"levels: Use a number from 1 to {LEVELS}.")
    return Window(_read_sort(request), request.param("after", ""), levels)
