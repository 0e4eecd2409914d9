"""Excel and OpenDocument spreadsheets."""

import io
from collections.abc import Iterator

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from denota.errors import DenotaError
from denota.read.cells import cell_text
from denota.read.decoding import MOST_BYTES, Source, read_bytes
from denota.read.sheet_sizes import check_sizes


class Sheet:
    """Its rows as text, each with its number. They can be read more than once."""

    def __init__(self, sheet: CalamineSheet) -> None:
        self.name, self._sheet = sheet.name, sheet

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        if self._sheet.start is not None:
            for number, row in enumerate(self._sheet.iter_rows(), 1):
                yield number, [cell_text(cell) for cell in row]


def visible_sheets(path: Source) -> list[Sheet]:
    data = read_bytes(path, MOST_BYTES)
    if data.startswith(b"PK"):
        check_sizes(data, path)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return [
                Sheet(book.get_sheet_by_name(each.name, load_merged_cells=False))
                for each in book.sheets_metadata
                if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
            ]
    except PasswordError:
        raise DenotaError(f"{path} is locked with a password. Save a copy without one.") from None
    except CalamineError as error:
        raise DenotaError(f"{path} is damaged, or is not a spreadsheet ({error}).") from None
