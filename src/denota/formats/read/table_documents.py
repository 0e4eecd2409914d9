"""A table's rows as documents."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from denota.documents import Document
from denota.formats.read.containers.opening import Source
from denota.formats.read.pending import Pending, refusal
from denota.formats.read.tables import InputTable, Row, column_key, open_tables, without_errors

_ROWS_LOOKED_AT = 200
_TEXT_KEYS = ("text", "texto")
_OWN_KEYS = ("id", "lang", "near")
_UNNAMED = re.compile(r"column \d+")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}+(?![\w/@:-]\S)")
_LONGEST_HEADER_WORDS = 5


def table_documents(path: Source, text_column: str | None) -> Iterator[Pending]:
    if text_column:
        wanted = column_key(text_column)
        tables = open_tables(path, lambda keys: wanted in keys, f"the column {text_column!r}")
    else:
        tables = open_tables(path)
    unread = tables[0].unread  # The first document with a text says it.
    for table in tables:
        sheet = table.sheet if len(tables) > 1 else None
        where = f"{path}, sheet {sheet!r}" if sheet else str(path)
        top = [] if text_column else list(islice(table.rows, _ROWS_LOOKED_AT))
        column = text_column or _only_text_column(table, [row for _, row in top if isinstance(row, dict)])
        if column is None:
            columns = ", ".join(repr(name[:60]) for name in table.header[:50])
            yield refusal(
                where,
                f"{where} is a table, whose header seems to be {columns}. "
                "Say which column has the text with --text-column.",
            )
            continue
        for number, row in chain(top, table.rows):
            place = f"{where}, {'row' if table.sheet else 'line'} {number}"
            if isinstance(row, str):
                yield refusal(place, row)
            else:
                value = _fields(
                    row, column_key(column), f"{path}:{sheet}:{number}" if sheet else f"{path}:{number}"
                )
                if unread and value["text"].strip():
                    value["unread"], unread = f"{value.get('unread', '')} {unread}".strip(), None
                yield Pending(place, len(value["text"]), partial(Document.from_dict, value))
    if unread:
        yield refusal(str(path), f"{path} gave no text. {unread}")


def _only_text_column(table: InputTable, rows: list[Row]) -> str | None:
    """The one called text, or else the only one with prose, or else the only one with words."""
    columns = [name for name in table.header if column_key(name) not in _OWN_KEYS]
    words = {name: [_WORD.findall(row[name][:500]) for row in rows] for name in columns}
    named = [name for name in columns if column_key(name) in _TEXT_KEYS]
    prose = [name for name in columns if any(map(_is_prose, words[name]))]
    found = named or prose or [name for name in columns if any(words[name])] or columns
    # A sentence is no header, and would be lost as one.
    is_header = (
        len(found) == 1 and len(found[0].split()) <= _LONGEST_HEADER_WORDS and found[0][-1] not in ".!"
    )
    return found[0] if is_header else None


def _is_prose(words: list[str]) -> bool:
    """As against a name, whose only small letters are those of particles."""
    return len(words) > 6 or (len(words) > 2 and any(word.islower() and len(word) > 3 for word in words))


def _fields(row: Row, wanted: str, default_id: str) -> dict[str, str]:
    keys = {column_key(header): header for header in row}
    value = {
        name: row.pop(keys[key]) for name, key in {"text": wanted, "id": "id"}.items() if keys.get(key) in row
    }
    value |= {key: row.pop(keys[key]).strip() for key in ("lang", "near") if keys.get(key) in row}
    value = without_errors(value)
    value["id"] = value.get("id", "").strip() or default_id
    return value | {
        f"input_{header}" if header in ("text", "mentions") else header: cell
        for header, cell in row.items()
        if cell.strip() or not _UNNAMED.fullmatch(header)
    }
