"""Counts by date, as the bars of a chart."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

PERIODS = {"day": 10, "month": 7, "year": 4}
"""With how much of a date names one."""
_MOST_BARS = 130

Counts = Mapping[str | None, int]
"""By date, which may be a month or a year."""


def timeline(counts: Counts, by: str | None = None) -> dict[str, Any]:
    """No period is skipped. `undated` counts those whose date does not say which period they are in."""
    by = by or _suitable(counts)
    periods = _periods(counts, PERIODS[by])
    heights = bars(counts, periods)
    return {"by": by, "periods": periods, "counts": heights, "undated": sum(counts.values()) - sum(heights)}


def bars(counts: Counts, periods: list[str]) -> list[int]:
    sums = Counter[str]()
    for date, count in counts.items() if periods else ():
        sums[(date or "")[: len(periods[0])]] += count
    return [sums[each] for each in periods]


def _suitable(counts: Counts) -> str:
    """The finest that most dates tell, unless it makes too many bars."""
    dated = sum(count for date, count in counts.items() if date)
    for by, length in PERIODS.items():
        telling = sum(count for date, count in counts.items() if len(date or "") >= length)
        if 2 * telling > dated and len(_periods(counts, length)) <= _MOST_BARS:
            return by
    return "year"


def _periods(dates: Iterable[str | None], length: int) -> list[str]:
    told = [date[:length] for date in dates if date and len(date) >= length]
    if not told:
        return []
    return list(map(str, np.arange(np.datetime64(min(told)), np.datetime64(max(told)) + 1)))
