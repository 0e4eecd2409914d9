"""What a Wikipedia's build takes, by the sizes of its compressed files. benchmarks/scale.py measures the rates."""

from dataclasses import dataclass

_SECONDS_PER_MB = {"text": 0.7, "tables": 0.6}  # on two cores
_PEAK_BYTES_PER_BYTE = {"text": 4.0, "tables": 8.0}
_KB_BYTES_PER_BYTE = {"text": 1.0, "tables": 2.0}


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_disk: int  # beside the dump, with the KB included
    kb_size: int


def build_cost(text: int, tables: int) -> Cost:
    """`tables` is the bytes of the SQL tables and the index."""
    seconds, peak, size = (
        rate["text"] * text + rate["tables"] * tables
        for rate in (_SECONDS_PER_MB, _PEAK_BYTES_PER_BYTE, _KB_BYTES_PER_BYTE)
    )
    return Cost(seconds / 1e6, round(peak), round(size))
