"""Lines of CSV or TSV as rows of cells, where a stray quote costs no other row."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

from denota.documents import MAX_CHARACTERS

_LONGEST_CELL = 2 * MAX_CHARACTERS
_FEW_LINES = 5
_NUMBER_IN_PROSE = re.compile(r"(?<=[ $€£(])\d+(?:,\d+)+")

csv.field_size_limit(_LONGEST_CELL)

Cells = list[str]


def split_cells(line: str, delimiter: str) -> Cells:
    """One line on its own. Quotes that do not enclose a whole cell are text, as in `"Great" said the mayor`."""
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    between = re.escape(delimiter)
    cell = rf'(?:^|{between}) *+(?:"((?:[^"]++|"")*+)" *+(?={between}|\Z)|([^{between}]*+))'
    return [quoted.replace('""', '"') or bare for quoted, bare in re.findall(cell, line.rstrip("\r\n"))]


class DelimitedRows:
    """The rows under a header: each one's first line, and its cells or else what is wrong with it."""

    def __init__(self, lines: Iterator[tuple[int, str]], header_line: str, delimiter: str) -> None:
        self._lines, self._delimiter = lines, delimiter
        self._width = len(split_cells(header_line, delimiter))
        # Prose has a space after its commas, and most tables have none.
        self._is_spaced = f"{delimiter} " in header_line
        spaced = delimiter == "\t" or self._is_spaced
        self._separator = re.compile(re.escape(delimiter) + ("" if spaced else "(?! )"))

    def __iter__(self) -> Iterator[tuple[int, Cells | str]]:
        following = next(self._lines, None)
        while following:
            number, first = following
            taken = [first]
            cells = self._quoted_row(taken)
            if cells is not None and not self._are_rows(taken):
                yield number, cells if self._is_spaced else self._with_leading_spaces(cells, taken)
            else:
                # Any quote on a line in between would have ended the cell, so none of them opens another.
                for at, line in enumerate(taken[:-1] or taken, number):
                    yield at, self._lone_row(line)
                if len(taken) > 1:
                    following = number + len(taken) - 1, taken[-1]
                    continue
            following = next(self._lines, None)

    def _quoted_row(self, taken: list[str]) -> Cells | None:
        """The row as RFC 4180 has it, or None if it breaks the rules. Each further line goes into `taken`."""

        def lines() -> Iterator[str]:
            yield taken[0]
            size = 0
            for _, line in self._lines:
                taken.append(line)
                if (size := size + len(line)) > _LONGEST_CELL:
                    return
                yield line

        try:
            return next(csv.reader(lines(), delimiter=self._delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            return None

    def _with_leading_spaces(self, cells: Cells, lines: list[str]) -> Cells:
        """Offsets into a text count them. Only those before a quote are padding."""
        with suppress(csv.Error, ValueError):
            pairs = zip(next(csv.reader(lines, delimiter=self._delimiter)), cells, strict=True)
            return [whole if whole.lstrip(" ") == cell else cell for whole, cell in pairs]
        return cells

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether two stray quotes have made one cell out of lines that are each a whole row."""
        if len(lines) == 1 or self._width == 1:
            return False
        whole = [self._is_whole_row(line) for line in lines if line.strip()]
        # A few lines of prose can look like rows by chance, and many cannot.
        return 2 * sum(whole) > len(whole) if len(whole) > _FEW_LINES else all(whole)

    def _is_whole_row(self, line: str) -> bool:
        separators = self._separator.findall(_NUMBER_IN_PROSE.sub("", line))
        is_indented = self._width == 2 and line.startswith("\t")
        return len(separators) == self._width - 1 and not is_indented

    def _lone_row(self, line: str) -> Cells | str:
        cells = split_cells(line, self._delimiter)
        # Most programs write TSV with no quoting. In CSV, the cell may have been meant to go on.
        if self._delimiter != "\t" and self._leaves_open(line):
            return "a quote opens a cell and does not close it in this row. Delete it, or close it."
        return cells

    def _leaves_open(self, line: str) -> bool:
        rows = csv.reader([line, ""], delimiter=self._delimiter, skipinitialspace=True)
        try:
            next(rows)
        except csv.Error:
            return False
        return rows.line_num > 1
