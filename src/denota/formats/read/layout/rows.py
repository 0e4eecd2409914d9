"""Runs that lie one under another are a stack: some paragraphs, a column or a cell. Stacks side by side are a row."""

from itertools import pairwise

from denota.formats.read.layout.page import DOUBLE_SPACING, SAME_LINE, SINGLE_SPACING, TextRun, is_under

Stack = list[TextRun]
Row = list[Stack]

_LOOKED_AT = 20  # lines of the stack on the left
_SET_APART = 1.1  # times the distance between a cell's lines


def rows_of(runs: list[TextRun]) -> list[Row]:
    rows: list[Row] = []
    for run in runs:
        if rows and _goes_on(rows[-1], run):
            rows[-1][-1].append(run)
        elif rows and _is_beside(rows[-1], run):
            _part_first_cell(rows, run)
            rows[-1].append([run])
        else:
            rows.append([[run]])
    return rows


def _goes_on(row: Row, run: TextRun) -> bool:
    stays_in_column = len(row) == 1 or run.left > max(each.right for each in row[-2][-_LOOKED_AT:])
    return stays_in_column and is_under(row[-1][-1], run, DOUBLE_SPACING)


def _is_beside(row: Row, run: TextRun) -> bool:
    if run.left < row[-1][-1].right:
        return False
    return any(run.baseline < stack[-1].baseline + SAME_LINE * run.size for stack in reversed(row))


def _part_first_cell(rows: list[Row], beside: TextRun) -> None:
    """A table's first cell, or a page's first column, has gone onto the stack of the text above it."""
    if len(rows[-1]) > 1:
        return
    (stack,) = rows[-1]
    start = len(stack) - 1
    while start and stack[start - 1].right < beside.left and _is_as_low(stack[start - 1], beside):
        start -= 1
    # The cell beside it may be centred, or sit at the foot of the row.
    top = start
    while top and stack[top - 1].right < beside.left and is_under(stack[top - 1], stack[top], SINGLE_SPACING):
        top -= 1
    above = [stack[top - 1]] if top else [each[-1] for row in rows[-2:-1] for each in row]
    leading = max((lower.baseline - upper.baseline for upper, lower in pairwise(stack[top:])), default=0)
    if all(stack[top].baseline - each.baseline > _SET_APART * leading for each in above):
        start = top
    if start:
        rows[-1:] = [[stack[:start]], [stack[start:]]]


def _is_as_low(run: TextRun, other: TextRun) -> bool:
    return run.baseline > other.baseline - SAME_LINE * other.size
