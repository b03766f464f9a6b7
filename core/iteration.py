"""Working through many items, a bounded number at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

BATCH_ROWS = 2_000
BATCH_BYTES = 8_000_000


def batched(
    items: Iterable[T], most: int = BATCH_ROWS, count_bytes: Callable[[T], int] = lambda _: 0
) -> Iterator[list[T]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += count_bytes(item)
        if len(batch) >= most or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
