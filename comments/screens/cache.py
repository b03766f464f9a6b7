"""Built screens, kept in the process's memory.

A screen is served for five seconds from the moment its read began, or until an event invalidates
its page. After that its page's version is checked, which also brings new comments and votes.
"""

import asyncio
import gzip
import hashlib
import re
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from threading import Lock
from time import monotonic
from typing import Protocol

import msgspec
from cachetools import LRUCache

from comments.screens.queries import PageVersion
from core import metrics
from core.caches import register_cache
from core.concurrency.loops import per_loop, spawn
from core.hot import Request, Response
from events.schemas import Event
from events.tail import follow_log
from realtime.hub import Message, get_hub

FRESH_SECONDS = 5
MAX_BYTES = 96 * 1024**2
INVALIDATION_GROUP = "screens.invalidated"

# Longer than any read takes, so that one that was under way still learns of the change.
_INVALIDATION_SECONDS = 120
_ENTRY_BYTES = 5000
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


class ScreenQuery(Hashable, Protocol):
    """A request for a screen. Equal queries share one."""

    async def find(self, last: PageVersion | None) -> PageVersion:
        """`last` is what it found before, if that may well still hold."""

    async def build(self, head: PageVersion) -> tuple[bytes, str]:
        """The body and its content type."""


class Entry:
    __slots__ = (
        *("_answers", "_seconds_left", "body", "content_type", "etag", "gzipped"),
        *("head", "origin", "read_at"),
    )

    def __init__(self, head: PageVersion, body: bytes, content_type: str) -> None:
        self.head = head
        self.body = body
        self.content_type = content_type
        self.gzipped = gzip.compress(body, compresslevel=3, mtime=0) if len(body) > 500 else b""
        self.etag = f'"{hashlib.sha256(body).hexdigest()[:24]}"'
        self.read_at = 0.0
        # The last Origin that the install check was told of.
        self.origin = ""
        self._seconds_left = -1
        self._answers: dict[tuple[bool, bool], Response] = {}

    def size(self) -> int:
        return len(self.body) + len(self.gzipped) + _ENTRY_BYTES

    def answer(self, request: Request) -> Response:
        seconds_left = max(0, int(self.read_at + FRESH_SECONDS - monotonic()))
        if seconds_left != self._seconds_left:
            self._seconds_left, self._answers = seconds_left, {}
        kind = (
            self.etag in request.header(b"if-none-match"),
            _takes_gzip(request.header(b"accept-encoding")),
        )
        if kind not in self._answers:
            self._answers[kind] = self._prepare(*kind)
        return self._answers[kind]

    def _prepare(self, is_known: bool, takes_gzip: bool) -> Response:
        headers = {
            # A CDN keeps it only for what is left, so that two caches add up to no more than one.
            "Cache-Control": f"public, max-age=0, s-maxage={self._seconds_left}",
            "ETag": f"W/{self.etag}",
            "Vary": "Accept-Encoding",
        }
        if self.content_type.startswith("text/html"):
            headers["Content-Security-Policy"] = "default-src 'none'"
        if is_known:
            return Response(status=304, headers=headers)
        if takes_gzip and self.gzipped:
            headers["Content-Encoding"] = "gzip"
            return Response(self.gzipped, 200, headers, self.content_type)
        return Response(self.body, 200, headers, self.content_type)


class ScreenCache:
    """`invalidate` may be called from any thread; the rest belongs to the event loop."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._entries: LRUCache[ScreenQuery, Entry] = LRUCache(max_bytes, getsizeof=Entry.size)
        self._reads: dict[ScreenQuery, asyncio.Task[Entry]] = {}
        self._changed_at: OrderedDict[str, float] = OrderedDict()
        self._lock = Lock()
        self._subscription = per_loop(lambda: spawn(self._listen()))

    async def get(self, query: ScreenQuery) -> Entry:
        metrics.LOADS.count += 1
        asked_at = monotonic()
        entry = self._entries.get(query)
        if entry and self._is_fresh(entry, asked_at):
            metrics.CACHE_HITS.count += 1
            return entry
        # A read that was under way may have missed a change. The next began after this request.
        while not entry or not (entry.read_at >= asked_at or self._is_fresh(entry, asked_at)):
            if query not in self._reads:
                self._reads[query] = asyncio.create_task(self._read(query))
            entry = await asyncio.shield(self._reads[query])
        return entry

    def invalidate(self, page_ids: Iterable[str]) -> None:
        with self._lock:
            now = monotonic()
            for page_id in page_ids:
                self._changed_at[page_id] = now
                self._changed_at.move_to_end(page_id)
            while next(iter(self._changed_at.values()), now) < now - _INVALIDATION_SECONDS:
                self._changed_at.popitem(last=False)

    def clear(self) -> None:
        self._entries.clear()

    def _is_fresh(self, entry: Entry, now: float) -> bool:
        return now - entry.read_at < FRESH_SECONDS and not self._is_invalidated(entry)

    def _is_invalidated(self, entry: Entry) -> bool:
        return self._changed_at.get(entry.head.page_id, 0.0) >= entry.read_at

    async def _read(self, query: ScreenQuery) -> Entry:
        try:
            await self._subscription()
            began = monotonic()
            entry = self._entries.get(query)
            head = await query.find(
                entry.head if entry and not self._is_invalidated(entry) else None
            )
            if not entry or entry.head != head:
                entry = self._entries[query] = Entry(head, *await query.build(head))
            entry.read_at, entry.origin = began, ""
            return entry
        finally:
            del self._reads[query]

    async def _listen(self) -> None:
        follow_log()
        await get_hub().subscribe(INVALIDATION_GROUP, self._on_message)

    def _on_message(self, message: Message) -> None:
        self.invalidate(find_changed_pages(msgspec.convert(message, Event)))


def find_changed_pages(event: Event) -> Sequence[str]:
    return [event.place_id] if event.kind else event.ids


@lru_cache(maxsize=64)
def _takes_gzip(accept_encoding: str) -> bool:
    return _GZIP.search(accept_encoding) is not None


screens = register_cache(ScreenCache())
