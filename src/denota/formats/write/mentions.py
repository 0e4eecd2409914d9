"""Linked documents as a table, with a mention a row."""

import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from denota.documents import LinkedDocument, Mention
from denota.formats.write.names import fullest, spelling
from denota.formats.write.pages import other_fields
from denota.formats.write.rows import write_records
from denota.formats.write.values import distinct, is_plain_number
from denota.support.cells import join_items
from denota.support.safe import to_json

COLUMN_TYPES: dict[str, type] = {
    "start": int,
    "end": int,
    "text": str,
    "type": str,
    "entity": str,
    "name": str,
    "cluster": str,
    "confidence": float,
    "url": str,
    "qid": str,
    "lat": float,
    "lon": float,
    "region": str,
    "country": str,
    "ids": str,
    "kind": str,
    "country_code": str,
}
PLACES = ("page", "time", "ocr")
"""Fields that only some kinds of file give their mentions."""
_NAME, _CLUSTER, _IDS = map(list(COLUMN_TYPES).index, ("name", "cluster", "ids"))
_BYTES_IN_MEMORY = 1 << 22


def mention_cells(mention: Mention) -> list[Any]:
    cells = [getattr(mention, field) for field in COLUMN_TYPES]
    cells[_IDS] = join_items(mention.ids) if mention.ids else None
    if mention.entity is None:
        cells[_NAME] = mention.name or spelling(mention)
    return cells


class NilNames:
    """A cluster has one name in all its rows, which is known once every document is counted."""

    def __init__(self) -> None:
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._names: dict[str, str] = {}

    def count(self, document: LinkedDocument) -> None:
        for mention in document.mentions:
            if mention.cluster:
                self._spellings[mention.cluster][spelling(mention)] += 1
                if mention.name:  # which the user gave it
                    self._names[mention.cluster] = mention.name

    def named(self, cells: list[Any]) -> list[Any]:
        if cluster := cells[_CLUSTER]:
            if cluster not in self._names:
                self._names[cluster] = fullest(self._spellings.pop(cluster))
            cells[_NAME] = self._names[cluster]
        return cells


def beside(own: Collection[str], others: Iterable[str]) -> list[str]:
    """The names of a document's other fields, where they stand beside ours."""
    return distinct(f"input_{name}" if name in own else name for name in others)


@contextmanager
def mention_table(
    documents: Iterable[LinkedDocument], *, restores_numbers: bool = False
) -> Iterator[tuple[list[str], Iterator[list[Any]]]]:
    """The header and the rows. Every document's other fields become columns, so the rows wait on disk for the last.

    A table's cells are read as text. With `restores_numbers`, a column whose texts are all plain numbers is numbers.
    """
    others: dict[str, bool] = {}  # whether each is to be numbers
    ids_are_numbers = restores_numbers
    names, count = NilNames(), 0
    has_place = dict.fromkeys(PLACES, False)
    with tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY) as waiting:
        for document in documents:
            names.count(document)
            mentions = [
                (mention_cells(each), {field: getattr(each, field) for field in PLACES})
                for each in document.mentions
            ]
            has_place |= {field: True for _, place in mentions for field in place if place[field] is not None}
            extra = {name: _unnested(value) for name, value in other_fields(document).items()}
            for name, value in extra.items():
                others[name] = others.get(name, restores_numbers) and not _must_stay_text(value)
            key = _unnested(document.id)
            ids_are_numbers = ids_are_numbers and not _must_stay_text(key)
            pickle.dump((key, document.lang, mentions, extra), waiting)
            count += 1
        waiting.seek(0)
        places = [field for field in PLACES if has_place[field]]
        own = ["id", "lang", *COLUMN_TYPES, *places]
        rows = (
            [
                _as_number(key) if ids_are_numbers else key,
                lang,
                *names.named(cells),
                *map(place.get, places),
                *(
                    _as_number(extra.get(name)) if is_number else extra.get(name)
                    for name, is_number in others.items()
                ),
            ]
            for key, lang, mentions, extra in (pickle.load(waiting) for _ in range(count))
            for cells, place in mentions
        )
        yield [*own, *beside(own, others)], rows


def _must_stay_text(value: Any) -> bool:
    return isinstance(value, str) and value != "" and not is_plain_number(value)


def _as_number(value: Any) -> Any:
    return float(value) if isinstance(value, str) and value else value


def _unnested(value: Any) -> Any:
    return to_json(value) if isinstance(value, list | dict) else value


def write_csv(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    with mention_table(documents) as (header, rows):
        write_records(header, rows, "csv", out)


def write_tsv(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    with mention_table(documents) as (header, rows):
        write_records(header, rows, "tsv", out)
