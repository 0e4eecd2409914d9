"""Tables as spreadsheets save them, read a row at a time: CSV, TSV, Excel, OpenDocument and Parquet."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, dropwhile, islice
from pathlib import PurePath

from denota.errors import DenotaError
from denota.formats.read.containers.kinds import OFFICE_START, PARQUET_START
from denota.formats.read.containers.opening import Source, content_suffix, first_bytes
from denota.formats.read.decoding import bad_byte
from denota.formats.read.delimited import Cells, DelimitedRows, split_cells
from denota.formats.read.text_files import read_lines
from denota.support.cells import is_error

_ROWS_ABOVE_HEADER = 30
_LONGEST_HEADER = 100_000

Row = dict[str, str]
IsHeader = Callable[[list[str]], bool]


class NoHeader(DenotaError):
    """No row of a table is the header that was looked for."""


@dataclass(frozen=True)
class InputTable:
    """`rows` has each row's first line, with its cells by header, or else what is wrong with it."""

    header: list[str]
    rows: Iterator[tuple[int, Row | str]]
    sheet: str | None = None
    unread: str | None = None  # says which of its workbook's sheets were passed over


def column_key(header: str) -> str:
    return " ".join(unicodedata.normalize("NFC", header).replace("_", " ").casefold().split())


def without_errors(row: Row) -> Row:
    """For cells that are used, and not passed on: a failed formula's `#N/A` says as little as a blank."""
    return {header: "" if is_error(cell) else cell for header, cell in row.items()}


def open_table(
    path: Source, is_header: IsHeader | None = None, wanted: str = "any column", *, keeps_blanks: bool = False
) -> InputTable:
    """The one table in a file."""
    first, *others = tables = open_tables(path, is_header, wanted, keeps_blanks=keeps_blanks)
    if others:
        raise DenotaError(
            f"{path} has several sheets with {wanted}: {', '.join(repr(each.sheet) for each in tables)}. "
            "Hide the others, or save each as a file of its own."
        )
    return first


def open_tables(
    path: Source, is_header: IsHeader | None = None, wanted: str = "any column", *, keeps_blanks: bool = False
) -> list[InputTable]:
    """A file's table, or those of a workbook's visible sheets that have the header.

    The header is the first row whose keys pass `is_header`, or without that the first that is about as full as
    the rows below it. Whatever is above it is a title. A column with no header is named as in `column 3`.
    Blank rows are left out, or with `keeps_blanks` only those at the end.
    """
    start, unread = first_bytes(path), None
    if re.match(OFFICE_START, start):
        from denota.formats.read.workbooks import read_sheets

        sheets, hidden = read_sheets(path)
        found = [_sheet(path, sheet, sheet.name, is_header) for sheet in sheets]
        others = [
            sheet.name
            for sheet, table in zip(sheets, found, strict=True)
            if not table and any(_filled(cells) for _, cells in sheet)
        ]
        unread = _unread_sheets(path, hidden, others)
    elif re.match(PARQUET_START, start):
        found = [_parquet(path, is_header)]
    else:
        found = [_delimited(path, is_header)]
    if tables := [table for table in found if table]:
        return [
            replace(table, rows=_without_blanks(table, keeps_inner=keeps_blanks), unread=unread)
            for table in tables
        ]
    raise NoHeader(f"{path} has no header row with {wanted}. {unread or ''}".strip())


def _unread_sheets(path: Source, hidden: list[str], others: list[str]) -> str | None:
    named = [f"{name!r} (hidden)" for name in hidden] + [f"{name!r} (another header)" for name in others]
    return f"Sheets of {PurePath(str(path)).name} that were not read: {', '.join(named)}." if named else None


def _without_blanks(table: InputTable, *, keeps_inner: bool) -> Iterator[tuple[int, Row | str]]:
    blanks = 0
    for number, row in table.rows:
        if isinstance(row, str) or any(map(str.strip, row.values())):
            yield from ((number - before, dict.fromkeys(table.header, "")) for before in range(blanks, 0, -1))
            yield number, row
            blanks = 0
        else:
            blanks += keeps_inner


def _parquet(path: Source, is_header: IsHeader | None) -> InputTable | None:
    from denota.formats.read.parquet import parquet_rows

    rows = parquet_rows(path)
    _, names = next(rows)
    if is_header and not is_header(_keys(names)):
        return None
    header = _header(names, str(path))
    return InputTable(header, ((number, dict(zip(header, cells, strict=True))) for number, cells in rows))


def _sheet(
    path: Source, sheet: Iterable[tuple[int, Cells]], name: str, is_header: IsHeader | None
) -> InputTable | None:
    rows = dropwhile(lambda row: not _filled(row[1]), sheet)
    top = list(islice(rows, _ROWS_ABOVE_HEADER))
    for at, (number, names) in enumerate(top):
        below = top[at + 1 :]
        filled = [cells for _, cells in below if _filled(cells)]
        if _filled(names) and (is_header(_keys(names)) if is_header else _heads(names, filled)):
            header = _header(names, f"{path}, sheet {name!r}, row {number}")
            body = ((line, cells) for line, cells in chain(below, rows) if cells != names)
            return InputTable(
                header, ((line, dict(zip(header, cells, strict=True))) for line, cells in body), name
            )
    return None


def _delimited(path: Source, is_header: IsHeader | None) -> InputTable | None:
    lines: Iterator[tuple[int, str]] = enumerate(read_lines(path), 1)
    # With one column, any delimiter fits, and the first is taken.
    delimiters = "\t,;|" if content_suffix(path) == ".tsv" else ",;\t|"
    is_guessed = is_header is None
    if is_header is None:
        top = list(islice(lines, _ROWS_ABOVE_HEADER))
        lines = chain(top, lines)
        is_header = _keys(_likely_header([line for _, line in top], delimiters)).__eq__
    for number, line in islice(lines, _ROWS_ABOVE_HEADER):
        if fault := bad_byte(line):
            raise DenotaError(f"{path}, line {number}: {fault}")
        for delimiter in delimiters if line.strip() and len(line) < _LONGEST_HEADER else ():
            names = [cell.strip() for cell in split_cells(line, delimiter)]
            keys = _keys(names)
            if is_header(keys):
                header = _header(names, f"{path}, line {number}")
                needed = next(n for n in range(len(keys) + 1) if is_guessed or is_header(keys[:n]))
                return InputTable(
                    header, _named(DelimitedRows(lines, line, delimiter), names, header, needed, delimiter)
                )
    return None


def _likely_header(lines: list[str], delimiters: str) -> Cells:
    lines = [line for line in lines if line.strip() and len(line) < _LONGEST_HEADER]
    for at, line in enumerate(lines):
        for delimiter in sorted(delimiters, key=line.count, reverse=True):
            names = split_cells(line, delimiter)
            # Under a header of one column, "Silva, José" is a cell.
            if _filled(names) < 2 or (at and delimiter != "\t" and f"{delimiter} " in line):
                continue
            with suppress(csv.Error):
                below = list(csv.reader(lines[at + 1 :], delimiter=delimiter, skipinitialspace=True))
                if _heads(names, below) and 2 * sum(len(row) > 1 for row in below) >= len(below):
                    return names
    return split_cells(lines[0], delimiters[0]) if lines else []


def _heads(names: Cells, below: list[Cells]) -> bool:
    widths = sorted(map(_filled, below))
    return not widths or 2 * _filled(names) > widths[len(widths) // 2]


def _filled(cells: Cells) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _keys(names: Cells) -> list[str]:
    return [column_key(name) for name in names]


def _header(names: Cells, where: str) -> list[str]:
    counts = Counter(_keys(names))
    if repeated := next((key for key, count in counts.items() if key and count > 1), None):
        raise DenotaError(f"{where}: the column {repeated!r} is there twice.")
    spares = (f"column {number}" for number in range(1, len(names) + 1))
    return [
        name.strip() or (f"{spare} (no header)" if spare in counts else spare)
        for name, spare in zip(names, spares, strict=True)
    ]


def _named(
    rows: DelimitedRows, names: Cells, header: list[str], needed: int, delimiter: str
) -> Iterator[tuple[int, Row | str]]:
    """A row may stop short of the header, but not of the `needed` cells."""
    for number, row in rows:
        if isinstance(row, str):
            yield number, row
            continue
        if len(header) == 1 and all(cell.startswith(" ") for cell in row[1:]):
            row = [delimiter.join(row)]  # Where a semicolon parts the columns, "Silva, José" needs no quotes.
        cells = [cell.strip() for cell in row]
        # An empty line is no row, where a row would have its delimiters.
        if cells[: len(names)] == names or (not any(cells) and len(cells) < min(len(header), 2)):
            continue
        if fault := bad_byte(delimiter.join(row)):
            yield number, fault
        elif any(cells[len(header) :]) or (any(cells) and len(cells) < needed):
            advice = f"Quote any cell that holds {delimiter!r} or a line break."
            yield number, f"it has {len(row)} cells, and the header {len(header)}. {advice}"
        else:
            yield number, {name: row[at] if at < len(row) else "" for at, name in enumerate(header)}
