"""When a feed may send next, so that no second carries more than one pick."""

from collections import deque

# A little over, so that uneven delivery does not put two picks into one second.
TICK_SECONDS = 1.01
# Up to this many comments a second go out as they come. The rest of a burst gets a full pick.
QUIET_PER_SECOND = 6
# From this many viewers in one process, a frame costs enough to send only one a second.
CROWD = 500


class Pacer:
    def __init__(self) -> None:
        self._sent: deque[tuple[float, int]] = deque()

    def delay(self, now: float, *, waiting: int, viewers: int) -> float:
        """Seconds to go on gathering before the waiting comments are picked and sent."""
        while self._sent and self._sent[0][0] <= now - TICK_SECONDS:
            self._sent.popleft()
        is_quiet = waiting + sum(count for _, count in self._sent) <= QUIET_PER_SECOND
        if not self._sent:
            return 0 if is_quiet else TICK_SECONDS
        return 0 if is_quiet and viewers < CROWD else self._sent[-1][0] + TICK_SECONDS - now

    def note_frame(self, now: float, comments: int) -> None:
        self._sent.append((now, comments))
