"""Excel and OpenDocument spreadsheets."""

import io
from collections.abc import Iterator, Sequence

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from denota.errors import DenotaError
from denota.formats.read.cells import cell_text
from denota.formats.read.containers.opening import MOST_BYTES, Source, read_bytes
from denota.formats.read.padded_numbers import Padded, padded_numbers
from denota.formats.read.sheet_sizes import check_sizes


class Sheet:
    """Its rows as text, each with its number. They can be read more than once."""

    def __init__(self, sheet: CalamineSheet, padded: Padded) -> None:
        self.name, self._sheet, self._padded = sheet.name, sheet, padded

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        if self._sheet.start is not None:
            # Rows are given from the sheet's first, and columns from the first that has anything.
            first_column = self._sheet.start[1] + 1
            rows: Iterator[Sequence[object]] = self._sheet.iter_rows(preserve_errors=True)
            for number, row in enumerate(rows, 1):
                yield (
                    number,
                    [self._text(cell, number, column) for column, cell in enumerate(row, first_column)],
                )

    def _text(self, cell: object, row: int, column: int) -> str:
        if isinstance(cell, CellError):
            return cell.value
        return self._padded.get((row, column)) or cell_text(cell)


def read_sheets(path: Source) -> tuple[list[Sheet], list[str]]:
    """The visible ones, and the names of the hidden ones."""
    data, padded = read_bytes(path, MOST_BYTES), {}
    if data.startswith(b"PK"):
        check_sizes(data, path)
        padded = padded_numbers(data, path)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            hidden = [each.name for each in sheets if each.visible != SheetVisibleEnum.Visible]
            visible = [
                Sheet(book.get_sheet_by_name(each.name, load_merged_cells=False), padded.get(each.name, {}))
                for each in sheets
                if each.name not in hidden
            ]
            return visible, hidden
    except PasswordError:
        raise DenotaError(f"{path} is locked with a password. Save a copy without one.") from None
    except CalamineError as error:
        raise DenotaError(f"{path} is damaged, or is not a spreadsheet ({error}).") from None
