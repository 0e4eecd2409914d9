"""Gather a stream of documents into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# In characters.
_FIRST_BATCH, _LARGEST_BATCH, _COST_OF_A_DOCUMENT = 10_000, 100_000, 100


def in_batches(items: Iterable[T], size: Callable[[T], int], *, shared: bool = False) -> Iterator[list[T]]:
    """`size` is in characters. If the items' source fails, those that it gave come first.

    Large batches are the quickest. Where several processes share them, they start small, so that a short run uses all.
    """
    batch, total, earlier = list[T](), 0, 0
    try:
        for item in items:
            batch.append(item)
            total += size(item) + _COST_OF_A_DOCUMENT
            if total >= min(max(earlier // 3, _FIRST_BATCH) if shared else _LARGEST_BATCH, _LARGEST_BATCH):
                yield batch
                batch, total, earlier = [], 0, earlier + total
    except Exception:
        yield from filter(None, [batch])
        raise
    yield from filter(None, [batch])
