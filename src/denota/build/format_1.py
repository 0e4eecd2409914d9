"""Write the tables of KB format 1 anew in the current one, piece by piece. Every entity keeps its row."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import marisa_trie
import numpy as np
import pyarrow as pa

from denota.build.database import Database
from denota.build.ids import write_ids
from denota.build.options import BuildOptions
from denota.build.texts import bodies_and_leads
from denota.kb.columns import ObjectWriter, StringWriter, pack_objects
from denota.kb.facts import FactWriter
from denota.kb.folder import FORMAT, TWINS_FILE, LayerNote, Manifest
from denota.kb.layer import CARDS_PER_BLOCK
from denota.kb.mapping import append_array, mapped, read_array
from denota.kb.ngrams import TrigramWriter
from denota.kb.schema import LEAD_WORDS, NEIGHBOUR_BAGS, IdKind, blank_facts, is_entry
from denota.kb.sketch import VECTOR_TERMS, Sketch, TermWeights, as_cells, cells_of
from denota.kb.tries import NameTableWriter, pack_names
from denota.kb.vectors import STORED_FREQUENCIES, NeighbourWriter, TermWriter, nearest_step, pack_terms
from denota.support.arrays import Array, group_max, owners, ranges
from denota.support.bags import Bags
from denota.support.cancel import checkpoint
from denota.support.progress import Progress
from denota.support.workers import Workers

_LAYER = "entities"
_ROWS_AT_ONCE = 300 * CARDS_PER_BLOCK
_FACTS = np.dtype(
    [
        *((name, "<f8") for name in ("lat", "lon", "population", "area")),
        ("pagerank", "<f4"),
        *((name, "<u4") for name in ("links", "mentions", "length", "names")),
        *(("parent", "<i4"), ("type", "u1"), ("level", "u1"), ("outside", "?"), ("from_list", "?")),
    ]
)
_IDS = pa.schema({"key": pa.string(), "entity": pa.int64(), "kind": pa.int64(), "level": pa.int64()})
_UNCHANGED = ("minhash.*", "topics.*", "*.norms")


def convert_tables(old: Path, manifest: Manifest, tables: Path, progress: Progress) -> Manifest:
    new = tables / _LAYER
    new.mkdir(parents=True)
    (tables / TWINS_FILE).touch()
    facts = read_array(old / "facts.bin", _FACTS)
    for path in (path for pattern in _UNCHANGED for path in old.glob(pattern)):
        shutil.copyfile(path, new / path.name)
    for path in old.glob("*.sketch"):
        counts = read_array(path, "<u4")
        for first, last in _pieces(len(counts), 1 << 22):
            append_array(new / path.name, as_cells(counts[first:last]), np.uint8)
    progress.update("Converting entities", 0.1)
    with closing(Database(tables.parent, [], tables.parent, BuildOptions())) as db:
        _convert_entities(old, new, facts, db)
        write_ids(db, new, "FROM ids", len(facts), Workers())
    progress.update("Converting names", 0.35)
    _convert_names(old / "spellings", new / "spellings", len(facts))
    buckets = _convert_trigrams(old, new, _convert_names(old / "keys", new / "keys", len(facts)))
    progress.update("Converting vectors", 0.6)
    _convert_vectors(old, new, facts, manifest.counts["texts"])
    # It has no count of phrases. It used their sketch only where it had links.
    counts_now = {**manifest.counts, "phrases": manifest.counts["links"] and _count_phrases(new)}
    layer = LayerNote(_LAYER, manifest.layers[0].url_prefix, counts_now, buckets)
    return replace(manifest, format=FORMAT, layers=[layer], files={})


def _count_phrases(new: Path) -> int:
    """Roughly: the cells that they fill in one of the sketch's two rows."""
    return (int(np.count_nonzero(read_array(new / "phrases.sketch", np.uint8))) + 1) // 2


def _pieces(rows: int, size: int = _ROWS_AT_ONCE) -> Iterator[tuple[int, int]]:
    for first in range(0, rows, size):
        checkpoint()
        yield first, min(first + size, rows)


def _offsets(stem: Path) -> Array:
    return read_array(stem.with_suffix(".offsets"), "<i8")


def _strings(stem: Path, first: int, last: int) -> list[str]:
    data, offsets = mapped(stem.with_suffix(".utf8")), _offsets(stem)[first : last + 1].tolist()
    return [data[start:end].decode() for start, end in pairwise(offsets)]


def _convert_entities(old: Path, new: Path, facts: Array, db: Database) -> None:
    table, titles = FactWriter(new / "facts"), StringWriter(new / "titles")
    cards, sample = ObjectWriter(new / "cards"), ObjectWriter(new / "sample")
    with db.writing("ids", _IDS) as write:
        for first, last in _pieces(len(facts)):
            rows = blank_facts(last - first)
            for name in _FACTS.names or ():
                rows[name] = (
                    facts[name][first:last].clip(max=65535) if name == "names" else facts[name][first:last]
                )
            rows["in_own_list"] = is_entry(rows)
            table.add(rows)
            titles.add(_strings(old / "titles", first, last))
            own_cards = list(map(json.loads, _strings(old / "cards", first, last)))
            cards.add(pack_objects(own_cards, CARDS_PER_BLOCK))
            keys = {
                IdKind.OWN: _strings(old / "ids", first, last),
                IdKind.WIKIDATA: [card.get("qid") for card in own_cards],
            }
            for kind, own in keys.items():
                columns = [
                    own,
                    np.arange(first, last),
                    np.full(len(own), kind),
                    rows["level"].astype(np.int64),
                ]
                write(pa.table(columns, schema=_IDS).drop_null())
    for first, last in _pieces(len(_offsets(old / "sample")) - 1, 100):
        sample.add(pack_objects(list(map(json.loads, _strings(old / "sample", first, last))), 1))
    for column in titles, cards, sample:
        column.close()


def _convert_names(old: Path, new: Path, entities: int) -> Array:
    """Returns each key's new number."""
    bounds = read_array(old.with_suffix(".bounds"), "<i8").reshape(-1, 2)
    postings = read_array(old.with_suffix(".postings"), "<u4").reshape(-1, 4)
    writer, numbers = NameTableWriter(new, entities), [np.zeros(0, np.uint32)]
    for number in range(len(_offsets(old)) - 1):
        checkpoint()
        trie = marisa_trie.Trie().frombytes(old.with_suffix(f".trie{number}").read_bytes())
        starts, ends = bounds[sum(map(len, numbers)) :][: len(trie)].T
        keys = [trie.restore_key(key) for key in range(len(trie))]
        packed = pack_names(keys, ends - starts, postings[ranges(starts, ends - starts)])
        numbers.append((writer.add(packed) + packed.numbers).astype(np.uint32))
    writer.close()
    return np.concatenate(numbers)


def _convert_trigrams(old: Path, new: Path, key_numbers: Array) -> int:
    """Returns the number of buckets."""
    offsets, keys = _offsets(old / "trigrams"), read_array(old / "trigrams.keys", "<u4")
    writer = TrigramWriter(new / "trigrams")
    for first, last in _pieces(len(offsets) - 1, 100_000):
        buckets = first + owners(np.diff(offsets[first : last + 1]))
        writer.add(buckets, key_numbers[keys[offsets[first] : offsets[last]]])
    writer.close()
    return len(offsets) - 1


def _bags(stem: Path, first: int, last: int) -> Bags:
    offsets = _offsets(stem)[first : last + 1]
    keys, weights = (
        read_array(stem.with_suffix(".keys"), "<u4"),
        read_array(stem.with_suffix(".weights"), "<f2"),
    )
    entries = slice(offsets[0], offsets[-1])
    return Bags(last - first, owners(np.diff(offsets)), keys[entries], weights[entries].astype(np.float64))


def _convert_vectors(old: Path, new: Path, facts: Array, texts: int) -> None:
    weights = TermWeights(texts, Sketch.open(new / "once.sketch"), Sketch.open(new / "twice.sketch"))
    once = read_array(old / "once.sketch", "<u4")

    def counts(name: str, first: int, last: int) -> Bags:
        vectors = _bags(old / name, first, last)
        articles_with = np.minimum(once.take(cells_of(vectors.keys, len(once))).min(axis=0), texts)
        return _term_counts(vectors, np.log((texts + 2.0) / (articles_with + 1.0)))

    terms = {name: TermWriter(new / name, weights) for name in ("text", "title", "context")}
    neighbours = {name: NeighbourWriter(new / name) for name in NEIGHBOUR_BAGS}
    for first, last in _pieces(len(facts)):
        leads = counts("lead", first, last)
        leads = leads.where(facts["length"][first + leads.rows] > LEAD_WORDS)
        texts_of_run = bodies_and_leads(counts("body", first, last), leads)
        terms["text"].add(2 * first, pack_terms(texts_of_run, weights, VECTOR_TERMS))
        for name in "title", "context":
            terms[name].add(first, pack_terms(counts(name, first, last), weights, VECTOR_TERMS))
        for name, writer in neighbours.items():
            writer.add(first, _bags(old / name, first, last))
    for name, column in (terms | neighbours).items():
        column.close(len(facts) * (2 if name == "text" else 1))


def _term_counts(vectors: Bags, idf: Array) -> Bags:
    """Counts that give these unit vectors again. A row's lowest is mostly 1, and is taken as whatever fits best."""
    frequencies = np.maximum(vectors.weights, 1e-6) / idf
    frequencies /= -group_max(vectors.rows, -frequencies, vectors.count)[vectors.rows]

    def misfit(lowest: float) -> Array:
        scaled = frequencies * lowest
        return np.bincount(
            vectors.rows, (STORED_FREQUENCIES[nearest_step(scaled)] / scaled - 1) ** 2, vectors.count
        )

    lowest = STORED_FREQUENCIES[np.argmin([misfit(each) for each in STORED_FREQUENCIES[:6]], axis=0)]
    return vectors.weighted(np.exp(STORED_FREQUENCIES[nearest_step(frequencies * lowest[vectors.rows])] - 1))
