"""Write the term statistics, and each entity's vectors of its article and its lead, or else of its short description."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from denota.build.database import Database, flattened, numbers, read_shard
from denota.build.job import ReduceJob
from denota.kb.described import term_counts
from denota.kb.sketch import Sketch, TermWeights
from denota.kb.vectors import PackedTerms, TermWriter, pack_terms
from denota.support.arrays import Array, owners, ranges
from denota.support.bags import Bags
from denota.support.packing import LOW_BITS, unpack

# More link no better, and vectors are most of a KB.
_BODY_TERMS, _LEAD_TERMS = 72, 40


def write_statistics(job: ReduceJob) -> None:
    db = job.db
    db.make(
        "term_counts",
        "SELECT term AS key, sum(once)::BIGINT AS once, sum(twice)::BIGINT AS twice FROM term_uses GROUP BY term",
    )
    db.make(
        "phrase_counts", "SELECT phrase AS key, sum(count)::BIGINT AS phrases FROM phrases GROUP BY phrase"
    )
    for table, column in ("term_counts", "once"), ("term_counts", "twice"), ("phrase_counts", "phrases"):
        rows = f"FROM {table} WHERE {column} > 0"
        totals = (
            (piece[0].to_numpy(), piece[1].to_numpy())
            for piece in db.pieces(f"SELECT key, {column} {rows}", 1 << 20)
        )
        Sketch.of(totals, db.value(f"SELECT count(*) {rows}"), job.tables / f"{column}.sketch")
    job.counts["texts"] = db.value("SELECT count(*) FROM entities WHERE length > 0")
    job.counts["phrases"] = db.value("SELECT count(*) FROM phrase_counts")
    db.drop("term_counts", "phrase_counts")


class Statistics(NamedTuple):
    """Where a worker finds them."""

    tables: Path
    texts: int

    @classmethod
    def of(cls, job: ReduceJob) -> "Statistics":
        return cls(job.tables, job.counts["texts"])

    @property
    def weights(self) -> TermWeights:
        return TermWeights(
            self.texts, *(Sketch.open(self.tables / f"{name}.sketch") for name in ("once", "twice"))
        )

    @property
    def phrases(self) -> Sketch:
        return Sketch.open(self.tables / "phrases.sketch")


class Articles(NamedTuple):
    """A run of entities whose texts are in one shard."""

    shard: int
    words: Path
    first: int
    rows: Array

    def counts(self) -> tuple[Bags, Bags]:
        """Of the terms of their bodies, and of their leads where those are not all of them."""
        table = read_shard(self.words).take(self.rows)
        (lengths, terms), leads = flattened(table, "terms"), numbers(table, "lead")
        leads = leads * (leads < lengths)
        return (
            Bags.counted(len(table), owners(lengths), terms),
            Bags.counted(len(table), owners(leads), terms[ranges(lengths.cumsum() - lengths, leads)]),
        )


def article_runs(db: Database) -> Iterator[Articles]:
    for piece in db.whole_groups(
        f"SELECT serial >> {LOW_BITS} AS shard, entity, serial FROM entities WHERE was_read ORDER BY entity"
    ):
        shards, entities, serials = (numbers(piece, name) for name in piece.column_names)
        for shard in np.unique(shards).tolist():
            own = shards == shard
            yield Articles(shard, db.shard(shard, "words"), int(entities[own][0]), unpack(serials[own])[1])


def write_texts(job: ReduceJob) -> None:
    statistics = Statistics.of(job)
    writer = TermWriter(job.tables / "text", statistics.weights)
    for articles, vectors in job.alongside(partial(_pack_articles, statistics), article_runs(job.db)):
        writer.add(2 * articles.first, vectors)
        job.advance(articles.first, 2 * job.counts["texts"])
    described = job.db.pieces(
        "SELECT entity, description FROM entities WHERE NOT was_read AND description <> '' ORDER BY entity"
    )
    for first, vectors in job.workers.map(partial(_pack_descriptions, statistics, job.lang), described):
        writer.add(2 * first, vectors)
        job.advance(job.rows + first, 2 * job.rows)
    writer.close(2 * job.rows)


def _pack_articles(statistics: Statistics, articles: Articles) -> PackedTerms:
    most = np.tile([_BODY_TERMS, _LEAD_TERMS], len(articles.rows))
    return pack_terms(bodies_and_leads(*articles.counts()), statistics.weights, most)


def _pack_descriptions(statistics: Statistics, lang: str, piece: pa.Table) -> tuple[int, PackedTerms]:
    entities, counts = (
        numbers(piece, "entity").astype(np.int64),
        term_counts(lang, piece["description"].to_pylist()),
    )
    rows = 2 * (entities - entities[0])
    bodies = Bags(int(rows[-1]) + 1, rows[counts.rows], counts.keys, counts.weights)
    return int(entities[0]), pack_terms(bodies, statistics.weights, _BODY_TERMS)


def bodies_and_leads(bodies: Bags, leads: Bags) -> Bags:
    """In turn, as `Layer.bags` reads them."""
    rows = 2 * np.arange(bodies.count)
    return Bags.gathered(2 * bodies.count, [(rows, bodies), (rows + 1, leads)])
