"""Some programs draw a page line by line, across its columns and cells. This puts each one's runs together."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from denota.formats.read.layout.page import DOUBLE_SPACING, SINGLE_SPACING, TextRun, is_level, is_prose

_FEWEST_LINES, _FEWEST_WORDS = 3, 3.5  # of a column of text, and of its lines on average
_TALLEST_CELL = 4  # lines
_TIGHTER = 0.85  # a cell's lines, against a table's rows

_Band = list[list[TextRun]]
"""Lines that the same gutters run through."""


def in_reading_order(runs: list[TextRun]) -> list[TextRun]:
    ordered: list[TextRun] = []
    for band, gutters in _bands(_by_line(runs)):
        are_columns = bool(gutters) and all(map(_is_text_column, _columns(band, gutters)))
        for lines in [band] if are_columns else _table_rows(band):
            ordered += (run for column in _columns(lines, gutters) for run in column)
    return ordered


def _by_line(runs: list[TextRun]) -> _Band:
    lines: _Band = []
    for run in runs:
        if lines and is_level(lines[-1][-1], run) and run.left > lines[-1][-1].right:
            lines[-1].append(run)
        else:
            lines.append([run])
    return lines


def _bands(lines: _Band) -> Iterator[tuple[_Band, list[float]]]:
    """Each with where its columns start, from the second on."""
    band: _Band = []
    gutters: list[float] = []
    for line in lines:
        drop = (line[0].baseline - band[-1][0].baseline) / line[0].size if band else 0
        crosses = any(bisect(gutters, run.left) != bisect(gutters, run.right) for run in line)
        if gutters and 0 < drop < 2 * DOUBLE_SPACING and not crosses:
            band.append(line)
            continue
        if band:
            yield band, gutters
        band, gutters = [line], [run.left - run.size / 2 for run in line[1:]]
    if band:
        yield band, gutters


def _columns(lines: _Band, gutters: list[float]) -> list[list[TextRun]]:
    columns: list[list[TextRun]] = [[] for _ in range(len(gutters) + 1)]
    for run in (run for line in lines for run in line):
        columns[bisect(gutters, run.left)].append(run)
    return columns


def _is_text_column(runs: list[TextRun]) -> bool:
    words = sum(run.text.count(" ") + 1 for run in runs)
    return len(runs) >= _FEWEST_LINES and words >= _FEWEST_WORDS * len(runs) and is_prose(runs)


def _table_rows(band: _Band) -> Iterator[_Band]:
    """Lines are one row if they lie closer than rows do, and some cell of theirs has ended."""
    drops = [lower[0].baseline - upper[0].baseline for upper, lower in pairwise(band)]
    tight = min(_TIGHTER * max(drops, default=0), SINGLE_SPACING * band[0][0].size)
    cuts = [at for at, drop in enumerate(drops, 1) if drop > tight]
    for start, end in pairwise([0, *cuts, len(band)]):
        lines = band[start:end]
        if len(lines) <= _TALLEST_CELL and len(set(map(len, lines))) > 1:
            yield lines
        else:
            yield from ([line] for line in lines)
