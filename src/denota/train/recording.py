"""Store examples with the spans and the candidates that were found for them, which is most of the work of a case.

An example's KB is a view that only its maker can give. So the examples are made again, and checked against the record.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, pairwise, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from denota.errors import DenotaError
from denota.models.archive import load_archive, save_archive
from denota.pipeline.presets import method_for
from denota.pipeline.settings import Settings
from denota.pipeline.tables import Batch, Candidates, Spans
from denota.support.arrays import Array
from denota.support.files import replacing
from denota.train.cases import Case, Reading, cases_of
from denota.train.examples import Example
from denota.train.staleness import digest


class _Record:
    """Tables of several kinds, each kind's one after another."""

    def __init__(self) -> None:
        self._pieces: dict[str, list[Array]] = defaultdict(list)

    def add(self, kind: str, columns: Mapping[str, Array]) -> None:
        for name, values in columns.items():
            self._pieces[f"{kind}.{name}"].append(values)

    def save(self, path: Path) -> None:
        lengths = {name.partition(".")[0]: list(map(len, pieces)) for name, pieces in self._pieces.items()}
        joined = {name: np.concatenate(pieces) for name, pieces in self._pieces.items()}
        save_archive(path, "record of spans and candidates", {"lengths": lengths}, joined)


def _stored(path: Path) -> dict[str, Iterator[dict[str, Array]]]:
    """The columns of each of a `_Record`'s tables in turn, by their kind."""
    header, joined = load_archive(path, "record of spans and candidates")

    def tables(kind: str, lengths: list[int]) -> Iterator[dict[str, Array]]:
        own = {
            name.removeprefix(f"{kind}."): each
            for name, each in joined.items()
            if name.startswith(f"{kind}.")
        }
        for start, end in pairwise([0, *accumulate(lengths)]):
            yield {name: values[start:end] for name, values in own.items()}

    return {kind: tables(kind, lengths) for kind, lengths in header["lengths"].items()}


def recorded(
    examples: Iterable[Example], settings: Settings, described: Path, retrieved: Path
) -> Iterator[Case]:
    rows, record, has_cases = list[dict[str, Any]](), _Record(), False
    for example in (each for each in examples if each.teaches):
        reading = Reading.of(example)
        spans = reading.spans()
        rows.append(_described(example))
        record.add("spans", spans.columns)
        for case in cases_of(example, reading, spans, method_for(settings)):
            record.add("candidates", case.candidates.columns)
            has_cases = True
            yield case
    if not has_cases:
        raise DenotaError(f"The part {described.parent.name!r} has no example to learn from.")
    record.save(retrieved)
    with replacing(described) as temporary, temporary.open("wb") as file:
        pq.write_table(pa.Table.from_pylist(rows), file, compression="zstd")


def replayed(
    examples: Iterable[Example], settings: Settings, described: Path, retrieved: Path
) -> Iterator[Case]:
    stored = _stored(retrieved)

    def as_retrieved(_: Batch) -> Candidates:
        return Candidates(features={}, **next(stored["candidates"]))

    with described.open("rb") as file:
        digests = pq.ParquetFile(file).read(["digest"], use_threads=False)["digest"].to_pylist()
    method = method_for(settings)._replace(retrieve=as_retrieved)
    for example, own_digest in zip_longest((each for each in examples if each.teaches), digests):
        if not example or own_digest != _digest(example):
            raise DenotaError(
                f"The part {described.parent.name!r} gave other examples than last time. "
                "All its chance must come from its seed."
            )
        yield from cases_of(example, Reading.of(example), Spans(**next(stored["spans"])), method)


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
