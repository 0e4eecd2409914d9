"""Gather the words around the links to each entity.

This is the largest data of a build, so DuckDB only chooses the links. Their words go straight from the shards to one
file for each range of entities, small enough to be counted in memory.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from denota.build.database import Database, flattened, numbers
from denota.kb.mapping import append_array
from denota.support.arrays import Array, run_starts
from denota.support.bags import Bags

_LINKS_PER_ENTITY = 100
LINKS_PER_FILE = 60_000
_WORDS_HELD = 4_000_000


def gather_contexts(db: Database) -> None:
    """The training sample's links are left out, so that they never describe themselves."""
    firsts = _first_entities(db)
    held: list[Array] = []
    chosen = f"""
        SELECT serial >> 32 AS shard, position, entity FROM resolved JOIN prominence USING (entity)
        WHERE start >= 0 AND NOT sampled AND NOT disambiguates
            AND hash(serial, position) % greatest(prominence.links, 1) < {_LINKS_PER_ENTITY}
        ORDER BY shard
    """
    for piece in db.whole_groups(chosen):
        shards, positions, entities = (numbers(piece, name) for name in piece.column_names)
        for shard in np.unique(shards).tolist():
            links: pa.Table = pq.ParquetFile(db.shard(shard, "links")).read(["context"], use_threads=False)
            lengths, terms = flattened(links.take(positions[shards == shard]), "context")
            held.append(entities[shards == shard].astype(np.int64).repeat(lengths) << 32 | terms)
            if sum(map(len, held)) > _WORDS_HELD:
                _file_away(held, firsts, db.scratch)
    _file_away(held, firsts, db.scratch)


def _first_entities(db: Database) -> Array:
    firsts, links = [0], 0
    for piece in db.pieces(
        f"SELECT entity, least(links, {_LINKS_PER_ENTITY}) AS links FROM prominence ORDER BY entity"
    ):
        totals = np.append(links, links + numbers(piece, "links").cumsum())
        firsts += numbers(piece, "entity")[np.diff(totals // LINKS_PER_FILE) > 0].tolist()
        links = totals[-1]
    return np.array(firsts, np.int64)


def _file_away(held: list[Array], firsts: Array, folder: Path) -> None:
    pairs = np.concatenate([np.zeros(0, np.int64), *held])
    held.clear()
    pairs.sort()
    for number, part in enumerate(np.split(pairs, pairs.searchsorted(firsts[1:] << 32))):
        if len(part):
            append_array(folder / f"{number:06}.contexts", part, "<i8")


def context_counts(db: Database) -> Iterator[tuple[int, Bags]]:
    """The first entity of a run, with the term counts of the run's contexts."""
    for path in sorted(db.scratch.glob("*.contexts")):
        pairs = np.fromfile(path, "<i8")
        pairs.sort()
        starts = run_starts(pairs)
        entities, first = pairs[starts] >> 32, int(pairs[0] >> 32)
        counts = np.diff(starts, append=len(pairs))
        yield (
            first,
            Bags(int(entities[-1]) - first + 1, entities - first, pairs[starts].astype(np.uint32), counts),
        )
