"""What parts each run from the next: a mere wrap, the end of a cell or of a line, or that of a paragraph."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from denota.formats.read.extracted import Gap
from denota.formats.read.layout.page import DOUBLE_SPACING, SINGLE_SPACING, Border, Run, is_prose
from denota.formats.read.layout.rows import Row, Stack

_HEADING = 1.15  # its letters, against the text's
_NEW_PARAGRAPH = 1.4  # times the usual distance between lines
_FULL = 0.8  # of the longest line's width. Text that was wrapped by its count of letters is that ragged
_PADDING = 0.8  # of a cell, in sizes of the font
_TALLEST_CELL, _SHORTEST_COLUMN = 6, 5  # lines
# As against a name on a line of its own: an ordinary word, a last word in small letters, or six words.
_PROSE_LINE = re.compile(r"(?<!\S)(?:[a-zà-ÿ]{4}|[a-zà-ÿ]+$)|^(?:\S++ ){5}")
# An initial, "St." and the like end none.
_SENTENCE_END = re.compile(r"(?:[:!?]|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})\.)$")


class Placed(NamedTuple):
    run: Run
    gap: Gap  # before it
    is_open: bool  # It ends a full line of prose in mid-sentence, so its text may go on anywhere.
    is_prose: bool


def placed_runs(rows: list[Row], borders: Sequence[Border]) -> list[Placed]:
    placed: list[Placed] = []
    for row in rows:
        for at, stack in enumerate(row):
            first, *rest = _in_stack(stack, _cell_edge(row, at, borders))
            if placed and at:
                is_next_column = (
                    len(row[at - 1]) >= _SHORTEST_COLUMN and placed[-1].is_prose and first.is_prose
                )
                first = first._replace(gap=gap_across(placed[-1], first) if is_next_column else Gap.CELL)
            elif placed:
                last = placed[-1].run
                is_near = 0 < first.run.baseline - last.baseline <= DOUBLE_SPACING * last.size
                is_near = is_near and not _differ_in_size(last, first.run)
                first = first._replace(gap=Gap.LINE if is_near else Gap.BLOCK)
                if len(row) == 1 and (is_near or first.run.baseline < last.baseline):
                    first = first._replace(gap=min(first.gap, gap_across(placed[-1], first)))
            placed += [first, *rest]
    return placed


def gap_across(last: Placed, first: Placed) -> Gap:
    """From the foot of a column or a page to the head of the next, where their distance tells nothing."""
    if first.run.text[0].islower() and not _SENTENCE_END.search(last.run.text):
        return Gap.SPACE
    if _differ_in_size(last.run, first.run):
        return Gap.BLOCK
    return Gap.SPACE if last.is_open and first.is_prose else Gap.LINE


def _differ_in_size(one: Run, other: Run) -> bool:
    return max(one.size, other.size) > _HEADING * min(one.size, other.size)


def _in_stack(stack: Stack, cell_edge: float | None) -> Iterator[Placed]:
    left, right = min(run.left for run in stack), max(run.right for run in stack)
    is_pair = len(stack) == 2 and not any(" " in run.text for run in stack)  # of words, as a name is
    for paragraph in _paragraphs(stack):
        gap, flows = Gap.BLOCK, is_prose(paragraph)
        for run, following in zip(paragraph, [*paragraph[1:], None], strict=True):
            reach = run.right + (following or run).first_width
            reads_as_prose = flows or bool(_PROSE_LINE.search(run.text))
            is_open = (
                reads_as_prose
                and reach - left > _FULL * (right - left)
                and not _SENTENCE_END.search(run.text)
            )
            yield Placed(run, gap, is_open, reads_as_prose)
            overflows = cell_edge is not None and (is_pair or reach > cell_edge - _PADDING * run.size)
            if following and (is_open or following.text[0].islower()):
                gap = Gap.SPACE
            else:
                gap = Gap.SPACE if following and overflows and _is_tight(run, following) else Gap.LINE


def _is_tight(upper: Run, lower: Run) -> bool:
    return lower.baseline - upper.baseline <= SINGLE_SPACING * upper.size


def _paragraphs(stack: Stack) -> Iterator[Stack]:
    drops = [lower.baseline - upper.baseline for upper, lower in pairwise(stack)]
    widest = _NEW_PARAGRAPH * median_low(drops or [0])
    cuts = [
        at
        for at, (upper, lower) in enumerate(pairwise(stack), 1)
        if (drops[at - 1] > widest or _differ_in_size(upper, lower)) and not lower.text[0].islower()
    ]
    return (stack[start:end] for start, end in pairwise([0, *cuts, len(stack)]))


def _cell_edge(row: Row, at: int, borders: Sequence[Border]) -> float | None:
    """How far a cell's lines may reach. None for what is no cell, such as all of a table's column."""
    stack = row[at]
    if len(row) == 1 or not 1 < len(stack) <= _TALLEST_CELL:
        return None
    if len(stack) > 2 and all(len(each) == len(stack) for each in row):
        return None
    left, right = min(run.left for run in stack), max(run.right for run in stack)
    drawn = [
        each.right for each in borders if each.right >= right and each.top < stack[0].baseline < each.bottom
    ]
    beside = [min(run.left for run in each) for each in row[at + 1 : at + 2]]
    # A last cell with no border is taken to be as wide as the one before it.
    return min(drawn + beside, default=2 * left - min(run.left for run in row[at - 1]))
