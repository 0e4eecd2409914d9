"""Store examples with the names and the candidates that were found for them, which is most of the work of a case.

An example's KB is a view that only its maker can give. So the examples are made again, and checked against the record.
"""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from denota.errors import DenotaError
from denota.models.archive import load_archive, save_archive
from denota.pipeline.recognize.crf import crf_for
from denota.pipeline.recognize.reader import Reader
from denota.pipeline.retrieve import retrieve
from denota.pipeline.settings import Settings
from denota.pipeline.tables import Candidates, Name, Passage, Reading
from denota.support.arrays import Array
from denota.support.files import replacing
from denota.train.cases import Case, cases_of
from denota.train.examples import Example
from denota.train.staleness import digest

_ARRAYS = [each.name for each in fields(Candidates) if each.name != "company"]


def recorded(
    examples: Iterable[Example], settings: Settings, record: Path, retrieved: Path
) -> Iterator[Case]:
    rows: list[dict[str, Any]] = []
    arrays: dict[str, list[Array]] = {name: [] for name in _ARRAYS}
    for example in (each for each in examples if each.teaches):
        reading = Reader(example.kb).read(example.as_read)
        rows.append(_described(example) | {"names": [name._asdict() for name in reading.names]})
        for case in cases_of(example, reading, settings, retrieve):
            for name in _ARRAYS:
                arrays[name].append(getattr(case.candidates, name))
            yield case
    if not arrays["query"]:
        raise DenotaError(f"The part {record.parent.name!r} has no example to learn from.")
    joined = {name: np.concatenate(pieces) for name, pieces in arrays.items()}
    lengths = {name: list(map(len, pieces)) for name, pieces in arrays.items()}
    save_archive(retrieved, "record of candidates", {"lengths": lengths}, joined)
    with replacing(record) as temporary, temporary.open("wb") as file:
        pq.write_table(pa.Table.from_pylist(rows), file, compression="zstd")


def replayed(
    examples: Iterable[Example], settings: Settings, record: Path, retrieved: Path
) -> Iterator[Case]:
    header, joined = load_archive(retrieved, "record of candidates")
    pieces = {name: iter(np.split(joined[name], np.cumsum(header["lengths"][name])[:-1])) for name in _ARRAYS}
    differs = DenotaError(
        f"The part {record.parent.name!r} gave other examples than last time. All its chance must come from its seed."
    )

    def as_retrieved(passage: Passage, _: Settings) -> Candidates:
        candidates = Candidates(company=passage.company, **{name: next(pieces[name]) for name in _ARRAYS})
        if len(candidates.total_links) != len(passage.queries):
            raise differs
        return candidates

    with record.open("rb") as file:
        table = pq.ParquetFile(file).read(["digest", "names"], use_threads=False)
    rows = (row for batch in table.to_batches(100) for row in batch.to_pylist())
    for example, row in zip_longest((each for each in examples if each.teaches), rows):
        if not example or not row or row["digest"] != _digest(example):
            raise differs
        yield from cases_of(example, _reading(example, row["names"]), settings, as_retrieved)


def _described(example: Example) -> dict[str, Any]:
    document = example.document
    mentions = [
        {
            "start": span.start,
            "end": span.end,
            "text": name,
            "type": span.type,
            "entity": None if answer.entity is None else example.kb.id(answer.entity),
            "weight": float(answer.weight),
        }
        for span, name, answer in zip(document.spans or (), example.names, example.answers, strict=True)
    ]
    return {
        "origin": example.origin,
        "style": example.style,
        "lang": document.lang,
        "text": document.text,
        "mentions": mentions,
        "raw": example.covers.name if example.covers else None,
        "digest": _digest(example),
    }


def _digest(example: Example) -> str:
    document = example.document
    return digest(
        document.text, document.spans, document.near, example.answers, example.covers, len(example.kb)
    )


def _reading(example: Example, stored: list[dict[str, Any]]) -> Reading:
    text = Reader(example.kb).open(example.as_read)
    crf = crf_for(text.lang)
    names = [
        Name._make(tuple(each) if isinstance(each, list) else each for each in name.values())
        for name in stored
    ]
    return Reading(
        text.document, example.kb.for_language(text.lang), crf.lang, crf.lexicon, text.clean, names
    )
