"""What a feed has shown and is about to show. It does no input or output."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from cachetools import FIFOCache

from live.schemas import FeedComment

BACKLOG = 30
# What a viewer's list holds.
LISTED = 150
UNSHOWN_REMOVED_PER_FRAME = 500
# Ids remembered as shown, and as removed.
REMEMBERED = 2000
REMOVED_IN_GREETING = 100


class FeedState:
    def __init__(self) -> None:
        self.waiting: dict[str, FeedComment] = {}
        self.restored: dict[str, FeedComment] = {}
        # Every other key of the next frame.
        self.changes: dict[str, Any] = {}
        self.shown: FIFOCache[str, None] = FIFOCache(REMEMBERED)
        self._removed: FIFOCache[str, None] = FIFOCache(REMEMBERED)
        # The latest ids sent to everyone, with those since removed.
        self._listed: deque[str] = deque(maxlen=LISTED)
        self._backlog: deque[FeedComment] = deque(maxlen=BACKLOG)
        self._details: Mapping[str, Any] = {}
        self._pinned: FeedComment | None = None
        self._hearts = 0
        self._viewers = 1

    @property
    def has_news(self) -> bool:
        return bool(self.waiting or self.restored or self.changes)

    def offer(self, comments: Iterable[FeedComment]) -> None:
        """A removal can overtake its comment, and a loaded backlog can overlap the messages."""
        for comment in comments:
            if comment.id not in self._removed and comment.id not in self.shown:
                self.waiting[comment.id] = comment

    def approve(self, comments: Collection[FeedComment]) -> None:
        """Offer comments that the database has just shown to be visible."""
        self._forget_removals(comments)
        self.offer(comments)

    def restore(self, comments: Collection[FeedComment]) -> None:
        """Put comments back in their places, unsampled, if a viewer's list reaches that far."""
        self._forget_removals(comments)
        back = {comment.id: comment for comment in comments if comment.id not in self.shown}
        self._listed = deque(sorted({*self._listed, *back}), LISTED)
        for each in back.keys() & self._listed:
            self.restored[each], self.shown[each] = back[each], None
        by_id = {comment.id: comment for comment in self._backlog} | back
        self._backlog = deque((by_id[each] for each in sorted(by_id)), BACKLOG)

    def remove(self, ids: Iterable[str]) -> None:
        """Viewers hear of unpicked comments too: an author's own screen has shown them."""
        if not (gone := dict.fromkeys(each for each in ids if each not in self._removed)):
            return
        self._removed.update(gone)
        told = self.changes.setdefault("removed", [])
        for each in gone:
            if each in self.shown or len(told) < UNSHOWN_REMOVED_PER_FRAME:
                told.append(each)
            for comments in (self.waiting, self.restored, self.shown):
                comments.pop(each, None)
        self._backlog = deque((c for c in self._backlog if c.id not in gone), BACKLOG)
        if self._pinned and self._pinned.id in gone:
            self.set_pinned(None)

    def note_shown(self, comments: Iterable[FeedComment], *, to_all: bool) -> None:
        for comment in comments:
            if comment.id not in self._removed:
                self.waiting.pop(comment.id, None)
                self.shown[comment.id] = None
                if to_all:
                    self._backlog.append(comment)
                    self._listed.append(comment.id)

    def set_hearts(self, total: int) -> None:
        """Deltas are made here from totals, so a lost or repeated message does no harm."""
        if total > self._hearts:
            unsent = self.changes.get("hearts", {}).get("delta", 0)
            self.changes["hearts"] = {"delta": unsent + total - self._hearts, "total": total}
            self._hearts = total

    def set_viewers(self, count: int) -> None:
        if count != self._viewers:
            self.changes["viewers"] = self._viewers = count

    def set_pinned(self, comment: FeedComment | None) -> None:
        if comment != self._pinned:
            self._pinned = comment
            self.changes["pinned"] = comment and comment.show()

    def set_details(self, details: Mapping[str, Any]) -> None:
        if changed := dict(details.items() - self._details.items()):
            self._details = details
            self.changes.setdefault("video", {}).update(changed)

    def greet(self) -> dict[str, Any]:
        """A first frame: all that a late or returning viewer needs."""
        greeting: dict[str, Any] = {
            "video": self._details,
            "backlog": [comment.show() for comment in self._backlog],
            "pinned": self._pinned and self._pinned.show(),
            "viewers": self._viewers,
        }
        # Hearts that are about to go out will reach this viewer as a delta.
        if hearts := self._hearts - self.changes.get("hearts", {}).get("delta", 0):
            greeting["hearts"] = {"delta": 0, "total": hearts}
        if self._removed:
            greeting["removed"] = sorted(self._removed)[-REMOVED_IN_GREETING:]
        return greeting

    def _forget_removals(self, comments: Iterable[FeedComment]) -> None:
        for comment in comments:
            self._removed.pop(comment.id, None)
            if comment.id in self.changes.get("removed", ()):
                self.changes["removed"].remove(comment.id)
