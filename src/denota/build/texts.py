"""Write the term statistics, and each entity's vectors: its article, its lead and the contexts of links to it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from denota.build.contexts import context_counts, gather_contexts
from denota.build.database import Database, flattened, numbers
from denota.kb.sketch import VECTOR_TERMS, Sketch, TermWeights
from denota.kb.vectors import TermWriter
from denota.support.arrays import Array, owners
from denota.support.bags import Bags

# The words around an entity's links repeat themselves, so fewer of them say as much.
_CONTEXT_TERMS = 128


def write_statistics(db: Database, folder: Path) -> tuple[TermWeights, Sketch]:
    """Returns the term weights and the counts of capitalised phrases. Makes the table `phrase_counts`."""
    db.run("""
        CREATE TABLE term_counts AS
        SELECT term AS key, count(*) AS once, count(*) FILTER (times > 1) AS twice
        FROM (SELECT unnest(terms) AS term, unnest(counts) AS times FROM texts SEMI JOIN entities USING (serial))
        GROUP BY term;

        CREATE TABLE phrase_counts AS SELECT phrase AS key, sum(count)::BIGINT AS phrases FROM phrases GROUP BY phrase
    """)
    once, twice = (_write_sketch(db, folder, "term_counts", column) for column in ("once", "twice"))
    return TermWeights(count_texts(db), once, twice), _write_sketch(db, folder, "phrase_counts", "phrases")


def _write_sketch(db: Database, folder: Path, table: str, column: str) -> Sketch:
    rows = f"FROM {table} WHERE {column} > 0"
    pieces = db.pieces(f"SELECT key, {column} {rows}", 1_000_000)
    totals = ((numbers(piece, "key"), numbers(piece, column)) for piece in pieces)
    return Sketch.of(totals, db.value(f"SELECT count(*) {rows}"), folder / f"{column}.sketch")


def count_texts(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM entities JOIN known USING (serial) WHERE length > 0"))


def write_vectors(db: Database, folder: Path, weights: TermWeights, entities: int) -> None:
    text, context = TermWriter(folder / "text", weights), TermWriter(folder / "context", weights)
    for first, body, lead in article_counts(db):
        words, lead_words = (np.bincount(bags.rows, bags.weights, bags.count) for bags in (body, lead))
        text.add(2 * first, bodies_and_leads(body, lead.where((lead_words < words)[lead.rows])), VECTOR_TERMS)
    text.close(2 * entities)
    gather_contexts(db)
    for first, counts in context_counts(db):
        context.add(first, counts, _CONTEXT_TERMS)
    context.close(entities)


def bodies_and_leads(bodies: Bags, leads: Bags) -> Bags:
    """In turn, as `Layer.bags` reads them."""
    rows = 2 * np.arange(bodies.count)
    return Bags.gathered(2 * bodies.count, [(rows, bodies), (rows + 1, leads)])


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
