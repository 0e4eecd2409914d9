"""Text in a table's cell: written so that nothing runs it, and read back the same."""

import re
from collections.abc import Iterable

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NUMBER = re.compile(r"[-+][0-9]*[.,]?[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?%?")
# A terminal obeys control characters, so they are spelt as Excel's own files spell them: _x001B_.
_UNSAFE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]"
_CODE = r"00(?:0[0-8BCEF]|[189][0-9A-F]|[57]F)|D[89A-F][0-9A-F]{2}"
_TO_SPELL = re.compile(rf"{_UNSAFE}|_(?=x(?:{_CODE}))")
_SPELT = re.compile(rf"_x({_CODE})_")
_BETWEEN_ITEMS = re.compile(r"(?<!\\)\|")
_ERROR = re.compile(
    r"#(?:N/A|DIV/0!|NAME\?|GETTING_DATA|(?:NULL|NUM|REF|VALUE|SPILL|CALC|BLOCKED|UNKNOWN|FIELD|CONNECT|BUSY|PYTHON)!)"
    r"|Err:[5-9][0-9]{2}"
)


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, unless it is only a number."""
    cell = _TO_SPELL.sub(lambda found: f"_x{ord(found[0]):04X}_", cell)
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_typed(cell: str) -> str:
    """Undoes `as_text`."""
    cell = cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell
    return _SPELT.sub(lambda found: chr(int(found[1], 16)), cell)


def is_error(cell: str) -> bool:
    """Whether it is what Excel or LibreOffice shows for a formula that failed."""
    return bool(_ERROR.fullmatch(cell))


def join_items(items: Iterable[str]) -> str:
    return " | ".join(item.replace("|", r"\|") for item in items)


def split_items(cell: str) -> list[str]:
    """Undoes `join_items`."""
    return [item.replace(r"\|", "|").strip() for item in _BETWEEN_ITEMS.split(cell)]
