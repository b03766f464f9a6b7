"""What /metrics reports. Under `up`, the figures of all its web workers add up."""

import threading

from prometheus_client import Counter, Gauge, Histogram


class BufferedCounter:
    """A counter for the hottest paths: `count += 1` takes no lock, and `flush` reports it."""

    def __init__(self, name: str, meaning: str) -> None:
        self.count = 0
        self._reported = 0
        self._flushing = threading.Lock()
        self._counter = Counter(name, meaning)

    def flush(self) -> None:
        with self._flushing:
            count = self.count
            self._counter.inc(count - self._reported)
            self._reported = count


LOADS = BufferedCounter("hubbub_loads", "Screens of comments asked for")
CACHE_HITS = BufferedCounter("hubbub_cache_hits", "Screens answered from memory")
VIEWERS = Gauge("hubbub_viewers", "Open live sockets and streams", multiprocess_mode="livesum")
TICK_SECONDS = Histogram("hubbub_tick_seconds", "Time to write one tick to a video's viewers")
DELIVERY_SECONDS = Histogram(
    "hubbub_delivery_seconds", "Time from posting to sending, of the oldest comment in each tick"
)


def flush_counters() -> None:
    LOADS.flush()
    CACHE_HITS.flush()
