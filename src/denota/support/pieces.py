"""Work through a long sequence in pieces, so that memory stays small and the job can be given up."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from denota.support.cancel import checkpoint

T = TypeVar("T")


def in_pieces(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    for first in range(0, len(items), size):
        checkpoint()
        yield items[first : first + size]
