"""The map stage: one batch of records in, a shard of Parquet tables out."""

import re
from collections import Counter
from dataclasses import dataclass, fields
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from denota.build.sources.records import Fact, Record, Rows, SideName, Skipped, SourceBatch
from denota.kb.hashed import has_hashed, readable, term_sequence
from denota.kb.minhash import HASHES, signature
from denota.kb.schema import LEAD_WORDS, type_code
from denota.support.arrays import Array, owners
from denota.support.bags import Bags
from denota.support.packing import pack
from denota.text.languages import language
from denota.text.terms import WINDOW, terms_for, text_hash

_SAMPLE_ONE_IN = 8
_SAMPLE_LEAST_LINKS = 5
_DESCRIPTION_CHARACTERS = 300
_CAPITALISED = r"[A-ZÀ-ÖØ-Þ]\w*+(?:(?:['’-]|(?<=\b\w)\. ?(?=[A-Z]))\w++)*+"

_TEXT, _REAL, _INTEGER, _FLAG = pa.string(), pa.float64(), pa.int64(), pa.bool_()
_TERMS, _SMALL = pa.list_(pa.uint32()), pa.int32()
_PLACE = {"lat": _REAL, "lon": _REAL, "population": _REAL, "area": _REAL}
_COPIED = {
    **dict.fromkeys(["id", "name", "redirect", "url", "qid", "image", "parent", "heading"], _TEXT),
    **dict.fromkeys(["kind", "columns"], _TEXT),
    "life": pa.list_(_INTEGER),
    "page_id": _INTEGER,
    "level": _INTEGER,
    **dict.fromkeys(["disambiguation", "maybe_disambiguation", "from_list"], _FLAG),
    "popularity": _REAL,
    **dict.fromkeys(["same_as", "not_same_as", "contexts"], pa.list_(_TEXT)),
    **_PLACE,
}
# `serial` numbers the records of a whole build: the shard in its high half, the row in its low half.
SCHEMAS = {
    "pages": {"serial": _INTEGER, **_COPIED, "type": _INTEGER, "description": _TEXT, "length": _INTEGER},
    # Each record's terms in their order, without stop words, and how many of them are its lead.
    "words": {"terms": _TERMS, "lead": _SMALL},
    "term_uses": {"term": pa.uint32(), "once": _SMALL, "twice": _SMALL},
    "signatures": {"signature": _TERMS},
    "phrases": {"phrase": pa.uint32(), "count": _SMALL},
    "aliases": {"serial": _INTEGER, "name": _TEXT, "kinds": _INTEGER},
    "links": {
        "serial": _INTEGER,
        "position": _SMALL,
        "target": _TEXT,
        "anchor": _TEXT,  # null where it is the target
        "start": _SMALL,  # -1 outside the running text. Only a drawn article's links have true offsets.
        "end": _SMALL,
        "opens_line": _FLAG,
    },
    # For each link, where its context starts among the shard's words, and how many are before, in and after its anchor.
    "windows": dict.fromkeys(["first", "before", "inside", "after"], _SMALL),
    "drawn": {"serial": _INTEGER, "draw": _INTEGER, "text": _TEXT},
    "facts": {
        **dict.fromkeys(["id", "qid", "image", "parent_qid", "subset_id"], _TEXT),
        "type": _INTEGER,
        **_PLACE,
    },
    "side_names": {"id": _TEXT, "name": _TEXT, "kinds": _INTEGER, "external": _INTEGER, "links": _INTEGER},
    "listed": {"serial": _INTEGER, "page_id": _INTEGER, "id": _TEXT, "is_redirect": _FLAG},
    "redirect_targets": {"page_id": _INTEGER, "target": _TEXT},
    "properties": {
        "page_id": _INTEGER,
        "disambiguation": _FLAG,
        **dict.fromkeys(["qid", "image", "summary"], _TEXT),
    },
    "positions": {"page_id": _INTEGER, "lat": _REAL, "lon": _REAL},
}
_RISING = ("serial", "page_id", "position", "first", "term", "phrase")


@dataclass(frozen=True)
class MapTask:
    number: int
    batch: SourceBatch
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
    for rows in (item for item in items if isinstance(item, Rows)):
        columns = dict(zip(rows.columns.column_names, rows.columns.columns, strict=True))
        tables[rows.table] = {**columns, "serial": pack(task.number, np.arange(len(rows.columns)))}
    parquet = {name: to_parquet(name, columns) for name, columns in tables.items()}
    return Shard(
        task.number, task.batch.progress, parquet, [item for item in items if isinstance(item, Skipped)]
    )


def to_parquet(name: str, columns: dict[str, Any]) -> bytes:
    schema, sink = SCHEMAS[name], pa.BufferOutputStream()
    blank = [None] * len(next(iter(columns.values()), ()))
    pq.write_table(
        pa.table({column: _array(columns.get(column, blank), kind) for column, kind in schema.items()}),
        sink,
        compression="zstd",
        compression_level=1,
        use_dictionary=["terms.list.element"],
        column_encoding={column: "DELTA_BINARY_PACKED" for column in schema if column in _RISING},
        row_group_size=1 << 16,
    )
    return bytes(sink.getvalue())


def _array(values: Any, kind: pa.DataType) -> Any:
    return values.cast(kind) if isinstance(values, pa.ChunkedArray) else pa.array(values, kind)


def _columns(items: list[Any]) -> dict[str, Any]:
    return {field.name: [getattr(item, field.name) for item in items] for field in fields(items[0])}


def _lists(lengths: Array, values: Array) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, lengths.cumsum()).astype(np.int32), values.astype(np.uint32))


def _record_tables(records: list[Record], task: MapTask) -> dict[str, dict[str, Any]]:
    serials = pack(task.number, np.arange(len(records))).tolist()
    terms = terms_for(task.lang, task.lang)
    sequences, edges, wordless = [], [], terms.around("", ())
    for record in records:
        offsets = [max(offset, 0) for link in record.links if link.start >= 0 for offset in link[2:]]
        sequence, positions = terms.around(record.text, offsets) if record.text or offsets else wordless
        sequences.append(term_sequence(task.lang, record.text) if _is_hashed(record) else sequence)
        edges.append(positions)
    lengths = np.array([len(sequence) for sequence in sequences])
    words = np.concatenate(sequences)
    drawn = [row for row, record in enumerate(records) if _is_drawn(record)]
    aliases = [
        (serial, *alias) for serial, record in zip(serials, records, strict=True) for alias in record.aliases
    ]
    starts = lengths.cumsum() - lengths
    terms_before = np.append(0, (words != 0).cumsum())
    return {
        "pages": {
            **{column: list(map(attrgetter(column), records)) for column in _COPIED},
            "serial": serials,
            "type": [type_code(record.type) or None for record in records],
            "description": [
                record.description or opening(readable(record.text) if _is_hashed(record) else record.text)
                for record in records
            ],
            "length": lengths,
        },
        "words": {
            "terms": _lists(terms_before[starts + lengths] - terms_before[starts], words[words != 0]),
            "lead": terms_before[starts + np.minimum(lengths, LEAD_WORDS)] - terms_before[starts],
        },
        "term_uses": _term_uses(
            [
                sequence
                for sequence, record in zip(sequences, records, strict=True)
                if not record.disambiguation
            ]
        ),
        "phrases": _phrases(
            [record for record in records if not (record.from_list or _is_drawn(record))], task.lang
        ),
        "aliases": dict(zip(SCHEMAS["aliases"], zip(*aliases, strict=True), strict=False)),
        "links": _links(records, serials, set(drawn)),
        "windows": _windows(records, lengths, np.concatenate(edges), terms_before),
        "drawn": {
            "serial": [serials[row] for row in drawn],
            "draw": [text_hash(records[row].id) for row in drawn],
            "text": [records[row].text for row in drawn],
        },
    }


def _is_hashed(record: Record) -> bool:
    """As are the contexts of an entry that came in an archive."""
    return any(map(has_hashed, record.contexts))


def _term_uses(sequences: list[Array]) -> dict[str, Any]:
    """The texts that have each term once or more, and twice or more."""
    counts = Bags.of(sequences)
    terms, once = np.unique(counts.keys, return_counts=True)
    twice = np.bincount(terms.searchsorted(np.sort(counts.keys[counts.weights > 1])), minlength=len(terms))
    return {"term": terms, "once": once, "twice": twice}


def _is_drawn(record: Record) -> bool:
    """Whether an article may join the training sample."""
    if not record.links or text_hash(record.id) % _SAMPLE_ONE_IN:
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
    hashes = np.fromiter(map(text_hash, found), np.uint32, len(found))
    order = hashes.argsort()
    return {"phrase": hashes[order], "count": np.array(list(found.values()), np.int32)[order]}


def _links(records: list[Record], serials: list[int], drawn: set[int]) -> dict[str, Any]:
    links = [link for record in records for link in record.links]
    if not links:
        return {}
    targets, _, starts, ends = zip(*links, strict=True)
    owner = owners(np.array([len(record.links) for record in records]))
    is_drawn = np.isin(owner, list(drawn))
    return {
        "serial": np.array(serials)[owner],
        "position": np.arange(len(links)),
        "target": targets,
        "anchor": [None if link.anchor == link.target else link.anchor for link in links],
        "start": np.where(is_drawn, starts, np.minimum(starts, 0)),
        "end": np.where(is_drawn, ends, 0),
        "opens_line": [
            link.start == 0 or (link.start > 0 and "\n" in record.text[max(link.start - 2, 0) : link.start])
            for record in records
            for link in record.links
        ],
    }


def _windows(records: list[Record], lengths: Array, edges: Array, terms_before: Array) -> dict[str, Any]:
    """`edges` has the first and the past-the-last word of each link in the running text, within its record."""
    owner = owners(np.array([len(record.links) for record in records]))
    in_text = np.array([link.start >= 0 for record in records for link in record.links], bool)
    first, last = np.zeros((2, len(owner)), np.int64)
    first[in_text], last[in_text] = edges.reshape(-1, 2).T
    bounds = [np.maximum(first - WINDOW, 0), first, last, np.minimum(last + WINDOW, lengths[owner]) * in_text]
    at = terms_before[(lengths.cumsum() - lengths)[owner] + bounds]
    return dict(zip(SCHEMAS["windows"], [at[0], *np.diff(at, axis=0)], strict=True))
