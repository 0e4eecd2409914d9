"""CSV and TSV, with a mention a row."""

import csv
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any, TextIO

from denota.documents import LinkedDocument
from denota.formats.safe import to_json
from denota.formats.tables import as_text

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
_OWN_COLUMNS = ("id", "lang", *_FIELDS)


def write_rows(
    header: Sequence[str], rows: Iterable[Iterable[Any]], out: TextIO, delimiter: str = ","
) -> None:
    writer = csv.writer(out, delimiter=delimiter)
    for row in chain([header], rows):
        writer.writerow([_cell(value) for value in row])


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        value = to_json(value)
    return as_text(value) if isinstance(value, str) else value


def write_csv(documents: Iterable[LinkedDocument], out: TextIO, delimiter: str = ",") -> None:
    """The first document's other fields become columns too."""
    remaining = iter(documents)
    first = next(remaining, None)
    extra = list(first.extra) if first else []
    rows = (
        [
            document.id,
            document.lang,
            *(getattr(mention, field) for field in _FIELDS),
            *map(document.extra.get, extra),
        ]
        for document in chain([first] if first else [], remaining)
        for mention in document.mentions
    )
    write_rows(
        [*_OWN_COLUMNS, *(f"input_{name}" if name in _OWN_COLUMNS else name for name in extra)],
        rows,
        out,
        delimiter,
    )


write_tsv = partial(write_csv, delimiter="\t")
