"""What a Wikipedia's build takes, by the sizes of its compressed files. benchmarks/scale.py measures it."""

from typing import NamedTuple


class Cost(NamedTuple):
    """Times are on two cores."""

    map_seconds: float
    seconds: float  # in all
    peak_disk: int  # beside the dump, with the KB included
    kb_size: int


_PER_MB_OF_TEXT = Cost(0.2, 0.28, 2_300_000, 420_000)
_PER_MB_OF_TABLES = Cost(0.07, 0.35, 3_400_000, 2_000_000)
# Most links of a small dump lead to a page that no other link does, and each such page costs as much as an article's names.
_MORE_PER_MB_OF_FIRST_TEXT, _FIRST_TEXT = Cost(0.1, 0.3, 3_000_000, 1_800_000), 100 * 10**6


def build_cost(text: int, tables: int) -> Cost:
    """`tables` is the bytes of the SQL tables and the index."""
    amounts = text, tables, min(text, _FIRST_TEXT)
    mapping, seconds, peak, size = (
        sum(rate * amount / 1e6 for rate, amount in zip(rates, amounts, strict=True))
        for rates in zip(_PER_MB_OF_TEXT, _PER_MB_OF_TABLES, _MORE_PER_MB_OF_FIRST_TEXT, strict=True)
    )
    return Cost(mapping, seconds, round(peak), round(size))
