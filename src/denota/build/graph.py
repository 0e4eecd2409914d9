"""Write the link graph, and rank its entities."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from denota.build.database import Database, numbers
from denota.build.job import ReduceJob
from denota.kb.mapping import append_array, read_array
from denota.kb.vectors import NeighbourWriter
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.support.pagerank import pagerank

_OUTLINKS_KEPT = 400
_INLINKS_KEPT = 200
_EDGES_AT_ONCE = 1 << 22
_PAGERANKS = "pageranks.bin"


def write_graph(job: ReduceJob) -> None:
    """Also leaves each entity's PageRank, scaled to a mean of 1.

    Neither it nor the inlinks count the training sample's links, which would give their own targets away.
    """
    db = job.db
    db.make(
        "edges",
        """
        SELECT source, entity AS target, min(position) AS position, sampled
        FROM resolved WHERE source IS NOT NULL GROUP BY ALL
        """,
    )
    outlinks = "SELECT source, target FROM edges ORDER BY source, position"
    _write_neighbours(db, job.tables / "outlinks", outlinks, _OUTLINKS_KEPT, job.rows)
    job.advance(1, 3)
    # One fixed shuffle of the sources, so that the cut lists of two popular entities still overlap.
    inlinks = "SELECT target, source FROM edges WHERE NOT sampled ORDER BY target, hash(source), source"
    edges = db.scratch / "edges.bin"
    edges.touch()
    _write_neighbours(db, job.tables / "inlinks", inlinks, _INLINKS_KEPT, job.rows, edges)
    job.advance(2, 3)
    append_array(db.scratch / _PAGERANKS, pagerank(partial(_read_edges, edges), job.rows), "<f4")
    edges.unlink()
    db.drop("edges", "resolved")


def read_pageranks(scratch: Path) -> Array:
    return read_array(scratch / _PAGERANKS, "<f4")


def _write_neighbours(
    db: Database, stem: Path, query: str, kept: int, entities: int, edges: Path | None = None
) -> None:
    """`edges` gets every pair, with the neighbour first."""
    writer = NeighbourWriter(stem)
    for piece in db.whole_groups(query, 1 << 20):
        rows, neighbours = (numbers(piece, name) for name in piece.column_names)
        bags = Bags(int(rows[-1] - rows[0]) + 1, rows - rows[0], neighbours, np.ones(len(rows)))
        writer.add(int(rows[0]), bags.first(kept))
        if edges:
            append_array(edges, np.column_stack([neighbours, rows]), "<i4")
    writer.close(entities)


def _read_edges(path: Path) -> Iterator[Array]:
    """Piece by piece, so that memory holds only vectors."""
    for offset in range(0, path.stat().st_size, 8 * _EDGES_AT_ONCE):
        yield np.fromfile(path, "<i4", 2 * _EDGES_AT_ONCE, offset=offset).reshape(-1, 2)
