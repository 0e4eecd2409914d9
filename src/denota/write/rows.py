"""CSV and TSV, with a mention a row."""

import csv
import json
import tempfile
from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from itertools import chain
from typing import Any, TextIO

from denota.documents import LinkedDocument
from denota.support.cells import as_text, join_items
from denota.support.safe import to_json
from denota.write.values import distinct, flat, typed

_FIELDS = (
    "start",
    "end",
    "text",
    "type",
    "entity",
    "name",
    "cluster",
    "confidence",
    "url",
    "qid",
    "lat",
    "lon",
    "region",
    "country",
)
_OWN_COLUMNS = ("id", "lang", *_FIELDS, "ids")
_BYTES_IN_MEMORY = 1 << 22


def write_rows(
    header: Sequence[str], rows: Iterable[Iterable[Any]], out: TextIO, delimiter: str = ","
) -> None:
    writer = csv.writer(out, delimiter=delimiter)
    for row in chain([header], rows):
        writer.writerow([_cell(value) for value in row])


def write_records(
    header: Sequence[str], rows: Iterable[Sequence[Any]], format_name: str, out: TextIO
) -> None:
    """As CSV, TSV or JSON Lines, with lists as an entity file has them."""
    if format_name == "jsonl":
        names = distinct(header)
        out.writelines(to_json(dict(zip(names, map(_in_json, row), strict=True))) + "\n" for row in rows)
    else:
        write_rows(header, (map(flat, row) for row in rows), out, "\t" if format_name == "tsv" else ",")


def _in_json(value: Any) -> Any:
    if isinstance(value, str | list | tuple | dict):
        return value
    cell = typed(value)
    return cell.isoformat() if isinstance(cell, date) else cell


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        value = to_json(value)
    return as_text(value) if isinstance(value, str) else value


def write_csv(documents: Iterable[LinkedDocument], out: TextIO, delimiter: str = ",") -> None:
    """Every document's other fields become columns too, so the rows wait until the header is known."""
    others: dict[str, None] = {}
    with tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY) as waiting:
        for document in documents:
            others |= dict.fromkeys(document.extra)
            own = [
                [
                    document.id,
                    document.lang,
                    *(getattr(mention, field) for field in _FIELDS),
                    join_items(mention.ids or ()),
                ]
                for mention in document.mentions
            ]
            waiting.write(json.dumps([own, dict(document.extra)], default=str).encode() + b"\n")
        waiting.seek(0)
        rows = ([*row, *map(extra.get, others)] for own, extra in map(json.loads, waiting) for row in own)
        header = [*_OWN_COLUMNS, *(f"input_{name}" if name in _OWN_COLUMNS else name for name in others)]
        write_rows(header, rows, out, delimiter)


write_tsv = partial(write_csv, delimiter="\t")
