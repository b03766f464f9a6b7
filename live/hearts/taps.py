"""Limits on heart taps, counted in this process: a trip to Redis would cost more than the tap."""

import math
from collections import Counter

from core.refusals import TooFast

MAX_PER_REQUEST = 50
PER_CLIENT = 100
WINDOW_SECONDS = 5


class TapLimits:
    """Counts are dropped with each window, which also bounds their memory."""

    def __init__(self) -> None:
        self._ends = 0.0
        self._used: Counter[int | str] = Counter()

    def take(self, taps: int, *, client: str, address: str, per_address: int, now: float) -> int:
        """How many of the taps count. `per_address` is for each second; a client is optional."""
        if now >= self._ends:
            self._ends = now + WINDOW_SECONDS
            self._used.clear()
        # With the address, so that nobody elsewhere can use up a client's share.
        person = hash((address, client))
        taps = min(taps, MAX_PER_REQUEST, per_address * WINDOW_SECONDS - self._used[address])
        if client:
            taps = min(taps, PER_CLIENT - self._used[person])
        if taps <= 0:
            wait = math.ceil(self._ends - now)
            raise TooFast("too_fast", f"That is too many hearts. Try again in {wait} s.", wait)
        self._used[address] += taps
        if client:
            self._used[person] += taps
        return taps

    def clear(self) -> None:
        self._ends = 0.0
