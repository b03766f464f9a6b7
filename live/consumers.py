"""One video's viewers in this process. Each tick: pick once, encode once, one write each."""

import asyncio
import time
from collections.abc import Collection, Sequence
from typing import Any

import msgspec

from core import metrics
from core.concurrency import threads
from core.concurrency.batches import Batcher
from core.concurrency.loops import per_loop, spawn
from core.hot import Request
from core.ids import is_id
from core.outages import OUTAGES
from core.refusals import Missing, Refusal
from events.tail import follow_log
from live import queries
from live.access import no_such_video
from live.feed.friends import Friends
from live.feed.pacing import Pacer
from live.feed.picking import PER_SECOND, add_friends, pick
from live.feed.reconciler import get_reconciler
from live.feed.state import FeedState
from live.ids import VIDEO_ID_LENGTH, created_at
from live.schemas import FeedComment
from posting.posts import STATE_EVENT_TYPES
from realtime.frames import Frame
from realtime.hub import Message
from realtime.rooms import Room
from realtime.viewers import Viewer

# Long enough for the comments of one burst to be seen as a burst.
GATHER_SECONDS = 0.02
RETRY_SECONDS = 1

_get_friend_loader = per_loop(lambda: Batcher(queries.load_friends))


def video_group(video_id: str) -> str:
    return f"video.{video_id}"


class FeedMessage(msgspec.Struct):
    """What a feed reads of an event, or else a total of hearts."""

    type: str = ""
    ids: Sequence[str] = ()
    data: dict[str, Any] = {}
    preview: Sequence[FeedComment] = ()
    hearts: int = 0


class FeedRoom(Room):
    def __init__(self, video_id: str) -> None:
        super().__init__(video_group(video_id))
        self.video_id = video_id
        self._site_id = ""
        self._version = -1
        # Comments to read again, and whether each may be coming back rather than new.
        self._changed: dict[str, bool] = {}
        self._state = FeedState()
        self._friends = Friends()
        self._pacer = Pacer()
        self._greeting: Frame | None = None
        self._has_news = asyncio.Event()
        self._is_stale = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def prepare(self) -> None:
        follow_log()
        await self._reload({})
        backlog, removed = await threads.run(queries.load_backlog, self.video_id)
        self._state.note_shown(backlog, to_all=True)
        self._state.remove(removed)
        self._state.changes.clear()  # The greeting says it all.
        self._tasks = [spawn(self._send_news()), spawn(self._stay_fresh())]
        get_reconciler().add(self)

    def close(self) -> None:
        super().close()
        get_reconciler().discard(self)
        for task in self._tasks:
            task.cancel()

    def on_message(self, message: Message) -> None:
        """Only new comments bring their text. The rest is read, and so is never stale."""
        heard = msgspec.convert(message, FeedMessage)
        self._state.offer(heard.preview)
        self._state.set_hearts(heard.hearts)
        if heard.type and not heard.preview:
            if heard.type in STATE_EVENT_TYPES.values():
                self._changed |= dict.fromkeys(heard.ids, heard.data.get("change") == "again")
            self._is_stale.set()
        self._has_news.set()

    def add(self, viewer: Viewer) -> None:
        super().add(viewer)
        self._greeting = self._greeting or Frame(self._state.greet())
        viewer.write(self._greeting)

    def remove(self, viewer: Viewer) -> None:
        super().remove(viewer)
        self._friends.replace(viewer, ())

    async def find_interests(self, token: str) -> Collection[str]:
        site_id, friends = await _get_friend_loader().submit(token)
        if site_id != self._site_id:
            raise no_such_video()
        return friends

    def set_interests(self, viewer: Viewer, interests: Collection[str]) -> None:
        self._friends.replace(viewer, interests)

    def compare(self, version: int | None, hearts: int) -> None:
        """Catch up with the video's row. Totals of hearts are no events, and can be lost."""
        if version != self._version:
            self._is_stale.set()
        self._state.set_hearts(hearts)
        self._has_news.set()

    def set_audience(self, total: int) -> None:
        self._state.set_viewers(max(total, len(self.viewers)))
        self._has_news.set()

    async def _stay_fresh(self) -> None:
        while await self._is_stale.wait():
            self._is_stale.clear()
            changed, self._changed = self._changed, {}
            try:
                await self._reload(changed)
            except Missing as missing:
                self._dismiss(missing)
            except OUTAGES:
                self._changed = changed | self._changed
                await asyncio.sleep(RETRY_SECONDS)
                self._is_stale.set()

    async def _reload(self, changed: dict[str, bool]) -> None:
        state = self._state
        video, pinned, visible, hidden = await threads.run(
            queries.load_feed_state, self.video_id, {*state.shown, *state.waiting}, changed
        )
        details = msgspec.structs.asdict(queries.describe(video))
        state.set_hearts(details.pop("hearts"))
        state.set_details(details)
        state.approve([comment for comment in visible if not changed[comment.id]])
        state.restore([comment for comment in visible if changed[comment.id]])
        state.remove(hidden)
        state.set_pinned(pinned)
        self._site_id, self._version, self._greeting = video.site_id, video.version, None
        self._has_news.set()

    def _dismiss(self, refusal: Refusal) -> None:
        self._state.remove(list(self._state.shown))
        self._greeting = None
        for viewer in self.viewers:
            viewer.close(4000 + refusal.status)

    async def _send_news(self) -> None:
        state = self._state
        while await self._has_news.wait():
            if state.has_news:
                await asyncio.sleep(GATHER_SECONDS)
                waiting, viewers = len(state.waiting), len(self.viewers)
                if delay := self._pacer.delay(time.monotonic(), waiting=waiting, viewers=viewers):
                    await asyncio.sleep(delay)
            self._has_news.clear()
            if state.has_news:
                self._tick()

    @metrics.TICK_SECONDS.time()
    def _tick(self) -> None:
        state = self._state
        comments, changes = list(state.waiting.values()), state.changes
        restored = [state.restored[each].show(restored=True) for each in sorted(state.restored)]
        state.waiting, state.restored, state.changes, self._greeting = {}, {}, {}, None
        self._pacer.note_frame(time.monotonic(), len(comments))
        picked = pick(comments)
        state.note_shown(picked, to_all=True)

        def compose(chosen: list[FeedComment], friends: Collection[FeedComment] = ()) -> Frame:
            frame: dict[str, Any] = {}
            if shown := restored + [each.show(friend=each in friends) for each in chosen]:
                frame["comments"] = shown
            if len(chosen) < len(comments):
                frame["sample"] = {"shown": len(chosen), "of": len(comments)}
            return Frame(frame | changes)

        groups = self._friends.match(comments)
        self.broadcast(compose(picked), self.viewers.difference(*groups.values()))
        shown_to_some: set[FeedComment] = set()
        for friends, viewers in groups.items():
            chosen = add_friends(picked, friends) if len(comments) > PER_SECOND else picked
            shown_to_some.update(chosen)
            self.broadcast(compose(chosen, friends), viewers)
        state.note_shown(shown_to_some, to_all=False)
        if picked:
            metrics.DELIVERY_SECONDS.observe(time.time() - created_at(picked[0].id).timestamp())


async def find_room(request: Request, video: str) -> FeedRoom:
    if not is_id(video, VIDEO_ID_LENGTH):
        raise no_such_video()
    return FeedRoom(video)
