"""Write the term statistics, and each entity's vectors: its article, its lead and the contexts of links to it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from denota.build.contexts import context_counts, gather_contexts
from denota.build.database import Database, flattened, numbers
from denota.kb.columns import BagWriter
from denota.kb.sketch import Sketch, TermWeights
from denota.support.arrays import Array, owners
from denota.support.bags import Bags


def write_statistics(db: Database, folder: Path) -> tuple[TermWeights, Sketch]:
    """Returns the term weights, and the counts of capitalised phrases."""
    _count_terms(db, folder)
    _count_phrases(db, folder)
    # Mapped, they leave their memory to the stages that follow.
    once, twice, phrases = (Sketch.open(folder / f"{name}.sketch") for name in ("once", "twice", "phrases"))
    return TermWeights(count_texts(db), once, twice), phrases


def _count_terms(db: Database, folder: Path) -> None:
    entries = int(db.value("SELECT coalesce(sum(len(terms)), 0) FROM texts"))
    once, twice = Sketch.empty(entries // 4), Sketch.empty(entries // 4)
    for _, counts, _ in article_counts(db):
        once.add(counts.keys)
        twice.add(counts.keys[counts.weights > 1])
    once.save(folder / "once.sketch")
    twice.save(folder / "twice.sketch")


def _count_phrases(db: Database, folder: Path) -> None:
    phrases = Sketch.empty(4 * int(db.value("SELECT count(*) FROM phrases")), widest=1 << 24)
    for piece in db.pieces("SELECT * FROM phrases", 1_000_000):
        phrases.add(numbers(piece, "phrase"), numbers(piece, "count"))
    phrases.save(folder / "phrases.sketch")


def count_texts(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM entities JOIN known USING (serial) WHERE length > 0"))


def write_vectors(db: Database, folder: Path, weights: TermWeights, entities: int) -> None:
    body, lead, context = (BagWriter(folder / name) for name in ("body", "lead", "context"))
    for first, body_counts, lead_counts in article_counts(db):
        body.add(first, weights.vectors(body_counts))
        lead.add(first, weights.vectors(lead_counts))
    gather_contexts(db)
    for first, counts in context_counts(db):
        context.add(first, weights.vectors(counts))
    for writer in body, lead, context:
        writer.fill(entities)


def article_rows(db: Database) -> Iterator[tuple[int, int, Array]]:
    """For each shard with articles: its number, its first entity, and the rows that became entities."""
    query = (
        "SELECT serial >> 32 AS shard, entity, serial FROM entities WHERE serial IS NOT NULL ORDER BY entity"
    )
    for piece in db.whole_groups(query):
        shards, entities, serials = (numbers(piece, name) for name in piece.column_names)
        for shard in np.unique(shards).tolist():
            yield shard, int(entities[shards == shard][0]), serials[shards == shard] & 0xFFFFFFFF


def article_counts(db: Database) -> Iterator[tuple[int, Bags, Bags]]:
    """The first entity of a run, with the term counts of the run's articles and of their leads."""
    for shard, first, rows in article_rows(db):
        table = pq.ParquetFile(db.shard(shard, "texts")).read(use_threads=False).take(rows)
        lengths, terms = flattened(table, "terms")
        lead_lengths, lead_terms = flattened(table, "lead")
        body = Bags(len(rows), owners(lengths), terms, flattened(table, "counts")[1])
        yield first, body, Bags.counted(len(rows), owners(lead_lengths), lead_terms)
