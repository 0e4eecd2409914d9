"""The character trigrams by which misspelt names are found, in memory and in a KB's stored table."""

from typing import Any

import numpy as np

from denota.support.arrays import Array, owners, ranges


def trigram_hash(first: Any, second: Any, third: Any) -> Any:
    """Of code points, or of arrays of them."""
    return (first * 1_000_003 + second * 7_919 + third) * 2_654_435_761 % (1 << 31)


def trigrams(keys: list[str]) -> tuple[Array, Array]:
    """Each trigram's hash, and the index of its key. A key of n characters has n trigrams."""
    lengths = np.fromiter(map(len, keys), np.int64, len(keys))
    padded = ("^" + "$^".join(keys) + "$").encode("utf-32-le", "surrogatepass")
    characters = np.frombuffer(padded, "<u4").astype(np.int64)
    first = ranges((lengths + 2).cumsum() - lengths - 2, lengths)
    return trigram_hash(characters[first], characters[first + 1], characters[first + 2]), owners(lengths)
