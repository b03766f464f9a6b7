"""A reader's place in a sequence whose numbers commit out of order."""

# More than can be uncommitted at once.
MAX_GAPS = 2000
# Far longer than any transaction goes on after appending. A gap that outlasts it was rolled back.
GAP_SECONDS = 300


class LogCursor:
    """The highest id read, and the lower ones that may still appear, with when each was missed."""

    def __init__(self, last: int) -> None:
        self.last = last
        self.gaps: dict[int, float] = {}

    def advance(self, event_id: int, now: float) -> None:
        self.gaps.pop(event_id, None)
        skipped = range(max(self.last + 1, event_id - MAX_GAPS), event_id)
        self.gaps.update(dict.fromkeys(skipped, now))
        self.last = max(self.last, event_id)

    def close_old_gaps(self, now: float) -> None:
        recent = [gap for gap in self.gaps.items() if now - gap[1] < GAP_SECONDS]
        self.gaps = dict(recent[-MAX_GAPS:])
