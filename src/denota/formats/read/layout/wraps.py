"""What parts each run from the next: a mere wrap, the end of a cell or of a line, or that of a paragraph."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from denota.formats.read.extracted import Gap
from denota.formats.read.layout.page import BULLET, DOUBLE_SPACING, SINGLE_SPACING, Border, TextRun, is_prose
from denota.formats.read.layout.rows import Row, Stack

_HEADING = 1.15  # its letters, against the text's
_NEW_PARAGRAPH = 1.4  # times the usual distance between lines
_FULL = 0.8  # of the longest line's width. Text that was wrapped by its count of letters is that ragged
_PADDING = 0.8  # of a cell, in sizes of the font
_WIDEST_TABLE = 30  # cells
_TALLEST_CELL, _SHORTEST_COLUMN = 6, 5  # lines
# As against a name on a line of its own: an ordinary word, a last word in small letters, or six words.
_PROSE_LINE = re.compile(r"(?<!\S)(?:[a-zà-ÿ]{4}|[a-zà-ÿ]+$)|^(?:\S++ ){5}")
_SMALL_LAST_WORD = re.compile(r"(?<!\S)[a-zà-ÿ]+$")
_LABEL = re.compile(r"[A-ZÀ-Þ][^:,.]{0,30}: ")
# An initial, "St." and the like end none.
_SENTENCE_END = re.compile(r"(?:[:!?]|(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})\.)$")


class RunInFlow(NamedTuple):
    run: TextRun
    gap: Gap  # before it
    is_open: bool  # It ends a full line of prose in mid-sentence, so its text may go on anywhere.


def placed_runs(rows: list[Row], borders: Sequence[Border]) -> list[RunInFlow]:
    placed: list[RunInFlow] = []
    table_lines: set[int] = set()  # the baselines of the rows of cells so far
    for row in rows:
        for at, stack in enumerate(row):
            first, *rest = _late_cells(stack, table_lines) or _in_stack(stack, _cell_edge(row, at, borders))
            if at:
                gap = gap_across(placed[-1], first) if _are_columns(row[at - 1], stack) else Gap.CELL
            else:
                gap = _gap_above(placed[-1], first, is_table=len(row) > 1) if placed else Gap.BLOCK
            placed += [first._replace(gap=gap), *rest]
        if len(row) > 1:
            table_lines.update(round(stack[0].baseline) for stack in row if len(stack) == 1)
    return placed


def gap_across(last: RunInFlow, first: RunInFlow) -> Gap:
    """From the foot of a column or a page to the head of the next, where their distance tells nothing."""
    if first.run.text[0].islower() and not _SENTENCE_END.search(last.run.text):
        return Gap.SPACE
    if _differ_in_size(last.run, first.run):
        return Gap.BLOCK
    return Gap.SPACE if last.is_open else Gap.LINE


def _gap_above(last: RunInFlow, first: RunInFlow, *, is_table: bool) -> Gap:
    drop = (first.run.baseline - last.run.baseline) / last.run.size
    if drop > DOUBLE_SPACING or _differ_in_size(last.run, first.run):
        return Gap.BLOCK
    return Gap.LINE if is_table else gap_across(last, first)


def _are_columns(one: Stack, other: Stack) -> bool:
    """Of running text, as against cells."""
    narrow, wide = sorted(max(run.right - run.left for run in each) for each in (one, other))
    return len(one) >= _SHORTEST_COLUMN and narrow > _FULL * wide and _flows(one) and _flows(other)


def _flows(runs: Stack) -> bool:
    """Text that is mostly names still breaks its lines after a small word now and then."""
    return is_prose(runs) or sum(bool(_SMALL_LAST_WORD.search(run.text)) for run in runs) > max(
        len(runs) / 5, 1
    )


def _differ_in_size(one: TextRun, other: TextRun) -> bool:
    return max(one.size, other.size) > _HEADING * min(one.size, other.size)


def _late_cells(stack: Stack, table_lines: set[int]) -> list[RunInFlow]:
    """A spreadsheet draws its wrapped cells after all the others. Each has its first or its last line on its row's."""
    is_on_row = [round(run.baseline) in table_lines for run in stack]
    if is_on_row[0] == is_on_row[-1] or _flows(stack):
        return []
    parts_from_last = is_on_row if is_on_row[0] else [True, *is_on_row]
    return [
        RunInFlow(
            run, Gap.LINE if parts_from_last[at] or not _is_tight(stack[at - 1], run) else Gap.SPACE, False
        )
        for at, run in enumerate(stack)
    ]


def _in_stack(stack: Stack, cell_edge: float | None) -> Iterator[RunInFlow]:
    left, right = min(run.left for run in stack), max(run.right for run in stack)
    is_pair = len(stack) == 2 and all(run.text.isalpha() for run in stack)  # of words, as a name is
    all_flows = _flows(stack)
    for paragraph in _paragraphs(stack):
        gap, flows = Gap.BLOCK, all_flows or _flows(paragraph)
        for run, following in zip(paragraph, [*paragraph[1:], None], strict=True):
            reach = run.right + (following or run).first_width
            reads_as_prose = flows or bool(_PROSE_LINE.search(run.text))
            is_open = (
                reads_as_prose
                and reach - left > _FULL * (right - left)
                and not _SENTENCE_END.search(run.text)
            )
            yield RunInFlow(run, gap, is_open)
            overflows = cell_edge is not None and (is_pair or reach > cell_edge - _PADDING * run.size)
            if following and _is_next_item(run, following):
                gap = Gap.LINE
            elif following and (is_open or following.text[0].islower()):
                gap = Gap.SPACE
            else:
                gap = Gap.SPACE if following and overflows and _is_tight(run, following) else Gap.LINE


def _is_next_item(run: TextRun, following: TextRun) -> bool:
    """Of a list, or of a form."""
    return bool(BULLET.match(following.text) or (_LABEL.match(run.text) and _LABEL.match(following.text)))


def _is_tight(upper: TextRun, lower: TextRun) -> bool:
    return lower.baseline - upper.baseline <= SINGLE_SPACING * upper.size


def _paragraphs(stack: Stack) -> Iterator[Stack]:
    drops = [(lower.baseline - upper.baseline) / lower.size for upper, lower in pairwise(stack)]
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
    if len(stack) > 2 and all(len(each) == len(stack) for each in row[:_WIDEST_TABLE]):
        return None
    left, right = min(run.left for run in stack), max(run.right for run in stack)
    drawn = [
        each.right for each in borders if each.right >= right and each.top < stack[0].baseline < each.bottom
    ]
    beside = [min(run.left for run in each) for each in row[at + 1 : at + 2]]
    # A last cell with no border is taken to be as wide as the one before it.
    return min(drawn + beside, default=2 * left - min(run.left for run in row[at - 1]))
