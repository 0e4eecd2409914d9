"""Tables as spreadsheets save them, read a row at a time."""

import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from denota.errors import DenotaError
from denota.read.decoding import bad_byte, content_suffix, read_lines
from denota.read.delimited import Rows, split_cells

_ROWS_ABOVE_HEADER = 30
_LONGEST_HEADER = 100_000

Row = dict[str, str]


def column_key(header: str) -> str:
    return " ".join(unicodedata.normalize("NFC", header).replace("_", " ").casefold().split())


def read_table(
    path: Path, is_header: Callable[[list[str]], bool], wanted: str
) -> Iterator[tuple[int, Row | str]]:
    """Each row's first line, with its cells by header, or else what is wrong with it.

    The header is the first row that passes `is_header` under some delimiter. Whatever is above it is a title.
    """
    lines = enumerate(read_lines(path), 1)
    # With one column, any delimiter fits, and the first is taken.
    delimiters = "\t,;|" if content_suffix(path) == ".tsv" else ",;\t|"
    for number, line in islice(lines, _ROWS_ABOVE_HEADER):
        if fault := bad_byte(line):
            raise DenotaError(f"{path}, line {number}: {fault}")
        for delimiter in delimiters if len(line) < _LONGEST_HEADER else ():
            header = [cell.strip() for cell in split_cells(line, delimiter)]
            keys = [column_key(cell) for cell in header]
            if not is_header(keys):
                continue
            if repeated := next((key for key in keys if key and keys.count(key) > 1), None):
                raise DenotaError(f"{path}, line {number}: the column {repeated!r} is there twice.")
            needed = next(count for count in range(len(keys) + 1) if is_header(keys[:count]))
            return _named(Rows(lines, line, delimiter), header, needed, delimiter)
    raise DenotaError(f"{path} has no header row with {wanted}.")


def _named(rows: Rows, header: list[str], needed: int, delimiter: str) -> Iterator[tuple[int, Row | str]]:
    """A row may stop short of the header, but not of the `needed` cells."""
    for number, row in rows:
        if isinstance(row, str):
            yield number, row
            continue
        cells = [cell.strip() for cell in row]
        if not any(cells) or cells[: len(header)] == header:
            continue
        if fault := bad_byte(delimiter.join(row)):
            yield number, fault
        elif any(cells[len(header) :]) or len(cells) < needed:
            advice = f"Quote any cell that holds {delimiter!r} or a line break."
            yield number, f"it has {len(row)} cells, and the header {len(header)}. {advice}"
        else:
            yield number, {name: row[at] if at < len(row) else "" for at, name in enumerate(header) if name}
