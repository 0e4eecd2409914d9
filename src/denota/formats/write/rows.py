"""The record formats that are text: CSV, TSV and JSON Lines."""

import csv
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain
from typing import Any, TextIO

from denota.formats.write.values import distinct, flat, typed
from denota.support.cells import as_text
from denota.support.safe import to_json


def write_records(
    header: Sequence[str], rows: Iterable[Sequence[Any]], format_name: str, out: TextIO
) -> None:
    if format_name == "jsonl":
        names = distinct(header)
        out.writelines(to_json(dict(zip(names, map(_in_json, row), strict=True))) + "\n" for row in rows)
    else:
        writer = csv.writer(out, delimiter="\t" if format_name == "tsv" else ",")
        writer.writerows(map(_in_csv, row) for row in chain([header], rows))


def _in_json(value: Any) -> Any:
    if isinstance(value, str | list | tuple | dict):
        return value
    cell = typed(value)
    return cell.isoformat() if isinstance(cell, date) else cell


def _in_csv(value: Any) -> Any:
    value = flat(value)
    return as_text(value) if isinstance(value, str) else value
