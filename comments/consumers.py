"""The widgets in this process that have a page open."""

import asyncio
from collections.abc import Sequence
from typing import Any

import msgspec

from comments.ids import root_id
from comments.schemas import present
from comments.screens import queries
from comments.screens.builder import read_page
from core.concurrency.loops import spawn
from core.hot import Request
from core.outages import OUTAGES
from core.refusals import Missing
from events.schemas import Event, EventType
from events.tail import follow_log
from realtime.frames import Frame
from realtime.hub import Message
from realtime.rooms import Room
from realtime.viewers import TRY_AGAIN

RETRY_SECONDS = 1


def thread_group(page_id: str) -> str:
    return f"thread.{page_id}"


class ThreadRoom(Room):
    """Events only name comments. Their rows are read here, so a late event tells nothing stale."""

    def __init__(self, page_id: str, *, is_unknown_page: bool) -> None:
        super().__init__(thread_group(page_id), is_unknown_page=is_unknown_page)
        self.page_id = page_id
        self._events: list[Event] = []
        self._sending: asyncio.Task[None] | None = None

    async def prepare(self) -> None:
        follow_log()

    def close(self) -> None:
        super().close()
        if self._sending:
            self._sending.cancel()

    def on_message(self, message: Message) -> None:
        self._events.append(msgspec.convert(message, Event))
        self._sending = self._sending or spawn(self._send())

    async def _send(self) -> None:
        try:
            while events := self._events.copy():
                try:
                    self._tell(await _build_frame(self.page_id, events))
                    del self._events[: len(events)]
                except Missing:  # The site has been deleted.
                    self._events.clear()
                except OUTAGES:
                    await asyncio.sleep(RETRY_SECONDS)
        finally:
            self._sending = None

    def _tell(self, frame: dict[str, Any]) -> None:
        self.broadcast(Frame(frame), self.viewers)
        if "merged" in frame:  # Reconnecting takes them to the page that now has the key.
            for viewer in self.viewers:
                viewer.close(TRY_AGAIN)


async def find_room(request: Request) -> ThreadRoom:
    page = await queries.find_page(*read_page(request))
    # A key that was taken from its first page must not hear that page, whose id it would derive.
    is_another_page = not page.version and await queries.page_exists(page.page_id)
    page_id = "none" if is_another_page else page.page_id
    return ThreadRoom(page_id, is_unknown_page=not page.version)


async def _build_frame(page_id: str, events: Sequence[Event]) -> dict[str, Any]:
    about_comments = [event for event in events if event.kind]
    ids = [each for e in about_comments for each in (*e.ids, *e.data.get("tombstones", ()))]
    rows = await queries.read_comments(page_id, list(dict.fromkeys(ids)))
    page = await queries.find_thread(root_id(page_id))
    if page.page_id != page_id or any("joined_by" in event.data for event in events):
        return {"merged": True, "closed": page.closed, "count": page.visible}

    published = (event for event in events if event.type == EventType.COMMENT_PUBLISHED)
    new = {each for e in published for each in e.ids if each not in e.data.get("in_place", ())}
    lists = {
        "added": [present(row) for row in rows if row.is_shown and row.id in new],
        "changed": [present(row) for row in rows if row.is_shown and row.id not in new],
        "removed": [row.id for row in rows if not row.is_shown],
    }
    frame: dict[str, Any] = {name: some for name, some in lists.items() if some}
    if len(about_comments) < len(events):
        frame["closed"] = page.closed
    return frame | {"count": page.visible}
