"""What a feed has shown and is about to show. It does no input or output."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from cachetools import FIFOCache

from live.feed.picking import FeedComment

BACKLOG = 30
# Ids remembered as offered, shown and removed. More than a viewer's list holds.
REMEMBERED = 2000
REMOVED_IN_GREETING = 100


class FeedState:
    def __init__(self) -> None:
        self.waiting: dict[str, FeedComment] = {}
        # Every other key of the next frame.
        self.changes: dict[str, Any] = {}
        self.shown: FIFOCache[str, None] = FIFOCache(REMEMBERED)
        self._removed: FIFOCache[str, None] = FIFOCache(REMEMBERED)
        self._offered: deque[str] = deque(maxlen=REMEMBERED)
        self._backlog: deque[FeedComment] = deque(maxlen=BACKLOG)
        self._details: Mapping[str, Any] = {}
        self._pinned: FeedComment | None = None
        self._hearts = 0
        self._viewers = 1

    def offer(self, cards: Iterable[FeedComment]) -> None:
        """A removal can overtake its comment, and a loaded backlog can overlap the messages."""
        for card in cards:
            if card.id not in self._removed and card.id not in self.shown:
                self.waiting[card.id] = card
                self._offered.append(card.id)

    def offer_missed(self, cards: Iterable[FeedComment]) -> None:
        """One that a pick has passed over gets no second chance."""
        offered = set(self._offered)
        self.offer(card for card in cards if card.id not in offered)

    def restore(self, cards: Iterable[FeedComment]) -> None:
        for card in cards:
            self._removed.pop(card.id, None)
            if card.id in self.changes.get("removed", ()):
                self.changes["removed"].remove(card.id)
            self.offer([card])

    def remove(self, ids: Iterable[str]) -> None:
        """Viewers hear of unpicked comments too: an author's own screen has shown them."""
        if gone := dict.fromkeys(each for each in ids if each not in self._removed):
            self._removed.update(gone)
            for each in gone:
                self.waiting.pop(each, None)
                self.shown.pop(each, None)
            self._backlog = deque((c for c in self._backlog if c.id not in gone), BACKLOG)
            self.changes.setdefault("removed", []).extend(gone)
            if self._pinned and self._pinned.id in gone:
                self.set_pinned(None)

    def note_shown(self, cards: Iterable[FeedComment], *, to_all: bool) -> None:
        for card in cards:
            if card.id not in self._removed:
                self.waiting.pop(card.id, None)
                self.shown[card.id] = None
                if to_all:
                    self._backlog.append(card)

    def set_hearts(self, total: int) -> None:
        """Deltas are made here from totals, so a lost or repeated message does no harm."""
        if total > self._hearts:
            unsent = self.changes.get("hearts", {}).get("delta", 0)
            self.changes["hearts"] = {"delta": unsent + total - self._hearts, "total": total}
            self._hearts = total

    def set_viewers(self, count: int) -> None:
        if count != self._viewers:
            self.changes["viewers"] = self._viewers = count

    def set_pinned(self, card: FeedComment | None) -> None:
        if card != self._pinned:
            self._pinned = card
            self.changes["pinned"] = card and card.show()

    def set_details(self, details: Mapping[str, Any]) -> None:
        if changed := dict(details.items() - self._details.items()):
            self._details = details
            self.changes.setdefault("video", {}).update(changed)

    def greet(self) -> dict[str, Any]:
        """A first frame: all that a late or returning viewer needs."""
        greeting: dict[str, Any] = {
            "video": self._details,
            "backlog": [card.show() for card in self._backlog],
            "pinned": self._pinned and self._pinned.show(),
            "viewers": self._viewers,
        }
        # Hearts that are about to go out will reach this viewer as a delta.
        if hearts := self._hearts - self.changes.get("hearts", {}).get("delta", 0):
            greeting["hearts"] = {"delta": 0, "total": hearts}
        if self._removed:
            greeting["removed"] = sorted(self._removed)[-REMOVED_IN_GREETING:]
        return greeting
