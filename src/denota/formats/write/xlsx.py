"""An Excel workbook."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from itertools import chain
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from denota.formats.write.values import Cell, typed

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL = 32_767
"""In UTF-16 units."""
_EXACT_BELOW = 10**15  # Excel keeps 15 digits
_FIRST_YEAR = 1901  # It has no earlier dates than 1900, and takes that for a leap year.
_COLUMN_WIDTH = 14
_WIDTHS = {"name": 28, "near_misses": 28, "evidence": 70, "context": 70}


def past_limit(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str | None:
    """XlsxWriter would drop or cut what does not fit."""
    if len(header) > MAX_COLUMNS:
        return f"An Excel sheet holds {MAX_COLUMNS:,} columns, and this table has {len(header):,}"
    for number, row in enumerate(chain([header], rows), 1):
        if number > MAX_ROWS:
            return f"An Excel sheet holds {MAX_ROWS:,} rows, and this table has more"
        for name, cell in zip(header, row, strict=True):
            if isinstance(cell, str) and len(cell) > MAX_CELL // 2 and _units(cell) > MAX_CELL:
                return f"An Excel cell holds {MAX_CELL:,} characters, and {name[:50]!r} in row {number:,} has more"
    return None


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def write_xlsx(sheets: Mapping[str, tuple[Sequence[str], Iterable[Sequence[Cell]]]], path: Path) -> None:
    """`path` is in a folder for temporary files."""
    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    # With a fixed date, the same rows give the same bytes.
    book.set_properties({"created": datetime(2000, 1, 1)})
    for name, (header, rows) in sheets.items():
        _add_sheet(book, name, header, rows)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


def _add_sheet(book: Workbook, title: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
    day, moment = (book.add_format({"num_format": each}) for each in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(header):
        sheet.set_column(column, column, _WIDTHS.get(name, _COLUMN_WIDTH))
        sheet.write_string(0, column, typed(name), bold)
    number = 0
    # Each type by its own method, since `write` would take text for a formula or a link.
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if cell is None or cell == "":
                continue
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _EXACT_BELOW):
                sheet.write_number(number, column, cell)
            elif isinstance(cell, date) and cell.year >= _FIRST_YEAR:
                if isinstance(cell, datetime):
                    sheet.set_column(column, column, _COLUMN_WIDTH + 5)  # or it shows as ###
                sheet.write_datetime(number, column, cell, moment if isinstance(cell, datetime) else day)
            else:
                sheet.write_string(number, column, str(cell))
    if header:
        sheet.autofilter(0, 0, number, len(header) - 1)
