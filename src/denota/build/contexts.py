"""Gather the words around the links to each entity, and write their vectors.

This is the largest data of a build, so DuckDB only chooses the links. Their words go straight from the shards to a
pair of files for each range of entities, small enough to be counted in memory.
"""

from functools import partial
from pathlib import Path

import numpy as np

from denota.build.database import Database, flattened, numbers, read_shard
from denota.build.job import ReduceJob
from denota.build.standing import read_standing
from denota.build.texts import Statistics
from denota.kb.mapping import append_array
from denota.kb.vectors import PackedTerms, TermWriter, pack_terms
from denota.support.arrays import Array, ranges
from denota.support.bags import Bags
from denota.support.packing import LOW_BITS

_LINKS_PER_ENTITY = 100
LINKS_PER_FILE = 60_000
_WORDS_HELD = 8_000_000
# The words around an entity's links repeat themselves, so fewer of them say as much.
_CONTEXT_TERMS = 56


def gather_contexts(job: ReduceJob) -> None:
    """The training sample's links are left out, so that they never describe themselves."""
    db, links = job.db, read_standing(job.db.scratch)["links"]
    totals = np.minimum(links, _LINKS_PER_ENTITY).cumsum()
    firsts = np.append(0, np.diff(totals // LINKS_PER_FILE).nonzero()[0] + 1)
    db.make(
        "much_linked",
        f"SELECT entity, sum(links)::BIGINT AS links FROM anchors GROUP BY entity HAVING sum(links) > {_LINKS_PER_ENTITY}",
    )
    chosen = f"""
        SELECT (serial >> {LOW_BITS})::INTEGER AS shard, position, entity FROM resolved LEFT JOIN much_linked USING (entity)
        WHERE start >= 0 AND NOT sampled AND source IS NOT NULL
            AND hash(serial, position) % coalesce(links, 1) < {_LINKS_PER_ENTITY}
        ORDER BY shard
    """
    held, done = [], 0
    for piece in db.whole_groups(chosen):
        shards, positions, entities = (numbers(piece, name) for name in piece.column_names)
        for shard in np.unique(shards).tolist():
            held.append((entities[shards == shard], *_contexts(db, shard, positions[shards == shard])))
            if sum(len(terms) for _, _, terms in held) > _WORDS_HELD:
                _file_away(held, firsts, db.scratch)
        job.advance(done := done + len(piece), totals[-1])
    _file_away(held, firsts, db.scratch)
    db.drop("much_linked")


def _contexts(db: Database, shard: int, links: Array) -> tuple[Array, Array]:
    """The number of terms around each link, and those terms end to end."""
    first, before, inside, after = (
        column.to_numpy()[links] for column in read_shard(db.shard(shard, "windows")).columns
    )
    starts, lengths = np.column_stack([first, first + before + inside]), np.column_stack([before, after])
    terms = flattened(read_shard(db.shard(shard, "words")), "terms")[1]
    return before + after, terms[ranges(starts.ravel(), lengths.ravel())]


def _file_away(held: list[tuple[Array, Array, Array]], firsts: Array, folder: Path) -> None:
    if not held:
        return
    entities, lengths, terms = map(np.concatenate, zip(*held, strict=True))
    held.clear()
    order, starts = entities.argsort(), lengths.cumsum() - lengths
    for number, links in enumerate(np.split(order, entities[order].searchsorted(firsts[1:]))):
        if lengths[links].any():
            path = folder / f"{number:06}.contexts"
            append_array(path, terms[ranges(starts[links], lengths[links])], "<u4")
            append_array(
                path.with_suffix(".owners"), np.column_stack([entities[links], lengths[links]]), "<i4"
            )


def context_files(db: Database) -> list[Path]:
    return sorted(db.scratch.glob("*.contexts"))


def context_counts(path: Path) -> tuple[int, Bags]:
    """The first entity of a file, with the term counts of its entities' contexts."""
    entities, lengths = np.fromfile(path.with_suffix(".owners"), "<i4").reshape(-1, 2).T
    first, last = int(entities.min()), int(entities.max())
    return first, Bags.counted(last - first + 1, (entities - first).repeat(lengths), np.fromfile(path, "<u4"))


def write_contexts(job: ReduceJob) -> None:
    statistics, files = Statistics.of(job), context_files(job.db)
    writer = TermWriter(job.tables / "context", statistics.weights)
    for done, (first, vectors) in enumerate(job.workers.map(partial(_pack, statistics), files)):
        writer.add(first, vectors)
        job.advance(done, len(files))
    writer.close(job.rows)


def drop_contexts(job: ReduceJob) -> None:
    job.db.spent.update(
        each for path in context_files(job.db) for each in (path, path.with_suffix(".owners"))
    )


def _pack(statistics: Statistics, path: Path) -> tuple[int, PackedTerms]:
    first, counts = context_counts(path)
    return first, pack_terms(counts, statistics.weights, _CONTEXT_TERMS)
