"""The map stage: one batch of records in, a shard of Parquet tables out."""

import re
from collections import Counter
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from denota.kb.minhash import HASHES, signature
from denota.kb.schema import LEAD_WORDS, type_code
from denota.languages import language
from denota.sources.records import Batch, Fact, Record, SideName, Skipped
from denota.support.arrays import Array, owners, ranges
from denota.support.bags import Bags
from denota.text.terms import WINDOW, terms_for, text_hash

_SAMPLE_ONE_IN = 8
_SAMPLE_LEAST_LINKS = 5
_DESCRIPTION_CHARACTERS = 300
_CAPITALISED = r"[A-ZÀ-ÖØ-Þ]\w*+(?:(?:['’-]|(?<=\b\w)\. ?(?=[A-Z]))\w++)*+"

_TEXT, _REAL, _INTEGER, _FLAG = pa.string(), pa.float64(), pa.int64(), pa.bool_()
_TERMS = pa.list_(pa.uint32())
_PLACE = {"lat": _REAL, "lon": _REAL, "population": _REAL, "area": _REAL}
_COPIED = {
    **dict.fromkeys(["id", "name", "redirect", "url", "qid", "image", "parent"], _TEXT),
    "page_id": _INTEGER,
    "level": _INTEGER,
    "disambiguation": _FLAG,
    "from_list": _FLAG,
    "popularity": _REAL,
    **dict.fromkeys(["same_as", "contexts"], pa.list_(_TEXT)),
    **_PLACE,
}
# `serial` numbers the records of a whole build: the shard in its high half, the row in its low half.
SCHEMAS = {
    "pages": {"serial": _INTEGER, **_COPIED, "type": _INTEGER, "description": _TEXT, "length": _INTEGER},
    "texts": {"serial": _INTEGER, "terms": _TERMS, "counts": _TERMS, "lead": _TERMS},
    "signatures": {"signature": _TERMS},
    "phrases": {"phrase": pa.uint32(), "count": pa.uint32()},
    "aliases": {"serial": _INTEGER, "name": _TEXT, "kinds": _INTEGER},
    "links": {
        "serial": _INTEGER,
        "position": _INTEGER,
        "target": _TEXT,
        "anchor": _TEXT,
        "start": _INTEGER,
        "end": _INTEGER,
        "opens_line": _FLAG,
        "context": _TERMS,
    },
    "drawn": {"serial": _INTEGER, "draw": _INTEGER, "text": _TEXT},
    "facts": {
        "page_id": _INTEGER,
        "id": _TEXT,
        "disambiguation": _FLAG,
        "type": _INTEGER,
        "qid": _TEXT,
        "image": _TEXT,
        **_PLACE,
        "parent_qid": _TEXT,
        "subset_id": _TEXT,
    },
    "side_names": {"id": _TEXT, "name": _TEXT, "kinds": _INTEGER, "external": _INTEGER},
}


@dataclass(frozen=True)
class MapTask:
    number: int
    batch: Batch
    lang: str
    minhash: bool


@dataclass(frozen=True)
class Shard:
    """Tables travel back as bytes, so workers on other machines need no shared disk."""

    number: int
    progress: float
    tables: dict[str, bytes]
    skipped: list[Skipped]


def shard_path(folder: Path, number: int, table: str) -> Path:
    return folder / f"{number:06}.{table}.parquet"


def map_batch(task: MapTask) -> Shard:
    items = list(task.batch.read())
    records = [item for item in items if isinstance(item, Record)]
    tables = _record_tables(records, task) if records else {}
    if records and task.minhash:
        signatures = np.concatenate([signature(record.text) for record in records])
        tables["signatures"] = {"signature": _lists(np.full(len(records), HASHES), signatures)}
    if facts := [item for item in items if isinstance(item, Fact)]:
        tables["facts"] = {**_columns(facts), "type": [type_code(fact.type) or None for fact in facts]}
    if names := [item for item in items if isinstance(item, SideName)]:
        tables["side_names"] = _columns(names)
    parquet = {name: to_parquet(name, columns) for name, columns in tables.items()}
    return Shard(
        task.number, task.batch.progress, parquet, [item for item in items if isinstance(item, Skipped)]
    )


def to_parquet(name: str, columns: dict[str, Any]) -> bytes:
    schema = SCHEMAS[name]
    table = pa.table({column: pa.array(columns.get(column, []), kind) for column, kind in schema.items()})
    sink = pa.BufferOutputStream()
    pq.write_table(
        table, sink, compression="zstd", compression_level=1, use_dictionary=False, row_group_size=1 << 15
    )
    return bytes(sink.getvalue())


def _columns(items: list[Any]) -> dict[str, Any]:
    return {field.name: [getattr(item, field.name) for item in items] for field in fields(items[0])}


def _lists(lengths: Array, values: Array) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, lengths.cumsum()).astype(np.int32), values.astype(np.uint32))


def _record_tables(records: list[Record], task: MapTask) -> dict[str, dict[str, Any]]:
    serials = [task.number << 32 | row for row in range(len(records))]
    terms = terms_for(task.lang, task.lang)
    sequences, edges = [], []
    for record in records:
        offsets = [max(offset, 0) for link in record.links if link.start >= 0 for offset in link[2:]]
        sequence, positions = terms.around(record.text, offsets)
        sequences.append(sequence)
        edges.append(positions)
    counts = Bags.of(sequences)
    lengths = np.array([len(sequence) for sequence in sequences])
    words = np.concatenate(sequences)
    drawn = [row for row, record in enumerate(records) if _is_drawn(record)]
    aliases = [
        (serial, *alias) for serial, record in zip(serials, records, strict=True) for alias in record.aliases
    ]
    lead_lengths = np.minimum(lengths, LEAD_WORDS)
    return {
        "pages": {
            **{column: [getattr(record, column) for record in records] for column in _COPIED},
            "serial": serials,
            "type": [type_code(record.type) or None for record in records],
            "description": [record.description or opening(record.text) for record in records],
            "length": lengths,
        },
        "texts": {
            "serial": serials,
            "terms": _lists(counts.sizes(), counts.keys),
            "counts": _lists(counts.sizes(), counts.weights),
            "lead": _lists(lead_lengths, words[ranges(lengths.cumsum() - lengths, lead_lengths)]),
        },
        "phrases": _phrases(
            [record for record in records if not (record.from_list or _is_drawn(record))], task.lang
        ),
        "aliases": dict(zip(SCHEMAS["aliases"], zip(*aliases, strict=True), strict=False)),
        "links": _links(records, serials, words, lengths, edges),
        "drawn": {
            "serial": [serials[row] for row in drawn],
            "draw": [text_hash(records[row].id) for row in drawn],
            "text": [records[row].text for row in drawn],
        },
    }


def _is_drawn(record: Record) -> bool:
    """Whether an article may join the training sample."""
    if text_hash(record.id) % _SAMPLE_ONE_IN:
        return False
    return sum(link.start >= 0 for link in record.links) >= _SAMPLE_LEAST_LINKS


def opening(text: str) -> str | None:
    """The first sentences of a text, as its description."""
    paragraph = text[: _DESCRIPTION_CHARACTERS + 1].strip().partition("\n")[0]
    if len(paragraph) <= _DESCRIPTION_CHARACTERS:
        return paragraph or None
    sentences = re.match(r".{80,}[a-zà-ÿ\d)]{2}\.(?= )", paragraph)
    return sentences[0] if sentences else paragraph.rpartition(" ")[0] + "…"


def _phrases(records: list[Record], lang: str) -> dict[str, Any]:
    """Count runs of capitalised words. They tell how well known a name is even where nothing links to it."""
    particles = "|".join(
        sorted(language(lang).particles - language(lang).articles - language(lang).loose_particles)
    )
    run = re.compile(rf"{_CAPITALISED}(?: (?:(?:{particles}) )?{_CAPITALISED}){{0,5}}")
    found: Counter[str] = Counter()
    for record in records:
        # Once an article, so that an article does not make its own subject famous.
        found.update(set(run.findall(record.text)))
    return {"phrase": [text_hash(phrase) for phrase in found], "count": list(found.values())}


def _links(
    records: list[Record], serials: list[int], words: Array, lengths: Array, edges: list[Array]
) -> dict[str, Any]:
    links = [link for record in records for link in record.links]
    if not links:
        return {}
    targets, anchors, starts, ends = zip(*links, strict=True)
    owner = owners(np.array([len(record.links) for record in records]))
    in_text = np.array(starts) >= 0
    first, last = np.zeros((2, len(links)), np.int64)
    first[in_text], last[in_text] = np.concatenate(edges).reshape(-1, 2).T
    before = np.minimum(first, WINDOW) * in_text
    after = np.minimum(lengths[owner] - last, WINDOW) * in_text
    base = (lengths.cumsum() - lengths)[owner]
    window_starts = np.column_stack([base + first - before, base + last]).ravel()
    context = words[ranges(window_starts, np.column_stack([before, after]).ravel())]
    context_lengths = np.bincount(owners(before + after)[context != 0], minlength=len(links))
    return {
        "serial": np.array(serials)[owner],
        "position": np.arange(len(links)),
        "target": targets,
        "anchor": anchors,
        "start": starts,
        "end": ends,
        "opens_line": [
            link.start == 0 or (link.start > 0 and "\n" in record.text[max(link.start - 2, 0) : link.start])
            for record in records
            for link in record.links
        ],
        "context": _lists(context_lengths, context[context != 0]),
    }
