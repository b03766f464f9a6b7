"""What a reader can ask for, and building the answer."""

from contextlib import suppress
from dataclasses import dataclass

import msgspec

from comments.ids import no_such_comment
from comments.keys import normalise_key
from comments.schemas import Screen
from comments.screens import plain, queries
from comments.screens.layout import Branch, LayoutLimits, Window, lay_out
from comments.screens.queries import Anchor, PageVersion
from comments.screens.sorts import read_cursor
from core.concurrency import threads
from core.hot import Request
from core.http.schema import JSON
from core.http.urls import public_path, public_url
from core.refusals import Missing
from sites.access import site_key

MAX_SCREEN_BYTES = 98_000


@dataclass(frozen=True, slots=True)
class ThreadQuery:
    """For a page, by its site and key, or for a thread, by its comment's id."""

    window: Window
    site_id: str = ""
    key: str = ""
    comment_id: str = ""
    as_html: bool = False

    async def find(self, last: PageVersion | None) -> PageVersion:
        if self.comment_id:
            return await queries.find_thread(self.comment_id)
        # Taking a key from a page changes its version, so an unchanged page still has this one.
        with suppress(Missing):
            if last and last.version and last == await queries.find_thread(last.anchor_id):
                return last
        return await queries.find_page(self.site_id, self.key)

    async def build(self, head: PageVersion) -> tuple[bytes, str]:
        if self.as_html:
            limits = LayoutLimits(
                public_url("/comments/{}/html"), max_bytes=1_000_000, max_rows=1000
            )
            html = await threads.run(plain.render, await self._read(head, limits))
            return html.encode(), "text/html; charset=utf-8"
        limits = LayoutLimits(public_path("/comments/{}/thread"), MAX_SCREEN_BYTES, max_rows=150)
        return msgspec.json.encode(await self._read(head, limits)), JSON

    async def _read(self, head: PageVersion, limits: LayoutLimits) -> Screen:
        window = self.window
        anchor = await queries.read_anchor(head)
        ancestors = None
        if window.after or not self.comment_id:
            branch = await self._read_replies(head, anchor, window.levels, limits)
        elif anchor.row:
            replies = await self._read_replies(head, anchor, window.levels - 1, limits)
            branch = Branch(anchor.row.parent_id, [anchor.row, *replies.rows])
            ancestors = list(anchor.ancestors)
        else:
            raise no_such_comment()
        # An imported comment may be larger than a screen: a page's first screen then links to it.
        comments, more = lay_out(branch, window, limits, at_least=1 if self.comment_id else 0)
        return Screen(head.visible, head.closed, comments, more, ancestors)

    async def _read_replies(
        self, head: PageVersion, anchor: Anchor, levels: int, limits: LayoutLimits
    ) -> Branch:
        after = read_cursor(self.window.after, head.page_id)
        if not head.visible or not levels:
            return Branch(anchor.id, [])
        if not after and (whole := await queries.read_whole(anchor, levels, limits.max_rows)):
            return whole
        return await queries.read_first(anchor, levels, self.window.sort, after)


def read_page(request: Request) -> tuple[str, str]:
    """The site and the page's key that a query names."""
    return site_key(request.param("site")), normalise_key(request.param("page"))
