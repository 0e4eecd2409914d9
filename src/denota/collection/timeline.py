"""Counts by date, as the bars of a chart, and the dates that are within a period."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from denota.collection.dates import date_of, widest_end, widest_start
from denota.errors import UsageError

PERIODS = {"day": 10, "month": 7, "year": 4}
"""With how much of a date names one."""
_MOST_BARS = 130
_LONGEST_GAP = 10  # years

Counts = Mapping[str | None, int]
"""By date, which may be a month or a year."""


def timeline(counts: Counts, by: str | None = None) -> dict[str, Any]:
    """No period is skipped, but in a gap of many years, as after a mistyped one. `breaks` has the bar after each gap.

    `undated` counts those whose date does not say which period they are in.
    """
    by = by or _suitable(counts)
    periods = _periods(counts, PERIODS[by])
    heights = bars(counts, periods)
    breaks = [at for at, pair in enumerate(pairwise(periods), 1) if _is_gap(*pair)]
    undated = sum(counts.values()) - sum(heights)
    return {"by": by, "periods": periods, "counts": heights, "breaks": breaks, "undated": undated}


def within(period: str | None) -> tuple[str, dict[str, Any]]:
    """A condition on `date`, and its arguments. A period is a date, or a range with two dots: 2020..2021-06, ..2019."""
    since, dots, until = (period or "").partition("..")
    return between(since, until if dots else since)


def between(since: str | None, until: str | None) -> tuple[str, dict[str, Any]]:
    first, last = read_date(since), read_date(until)
    conditions = ["date >= :since"] * bool(first) + ["date <= :until AND date || '~' <= :until"] * bool(last)
    arguments = {"since": first and widest_start(first), "until": last and f"{widest_end(last)}~"}
    return " AND ".join(conditions) or "TRUE", arguments


def read_date(given: str | None) -> str | None:
    date, lost = date_of({"date": given})
    if lost:
        raise UsageError(
            f"{given!r} is not a date that can be read in only one way. Write 2024-03-31, 2024-03 or 2024."
        )
    return date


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
    told = sorted({date[:length] for date in dates if date and len(date) >= length})
    edges = [*told[:1], *(each for pair in pairwise(told) if _is_gap(*pair) for each in pair), *told[-1:]]
    return [
        str(period)
        for first, last in zip(edges[::2], edges[1::2], strict=True)
        for period in np.arange(np.datetime64(first), np.datetime64(last) + 1)
    ]


def _is_gap(period: str, following: str) -> bool:
    return int(following[:4]) - int(period[:4]) > _LONGEST_GAP
