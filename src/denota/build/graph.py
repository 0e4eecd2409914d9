"""Write the link graph, and rank its entities."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from denota.build.database import Database, numbers
from denota.kb.mapping import append_array
from denota.kb.vectors import NeighbourWriter
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.support.pagerank import pagerank

_OUTLINKS_KEPT = 400
_INLINKS_KEPT = 200
_EDGES_AT_ONCE = 1 << 23


def write_graph(db: Database, folder: Path, entities: int) -> Array:
    """Returns each entity's PageRank, scaled to a mean of 1.

    Neither it nor the inlinks count the training sample's links, which would give their own targets away.
    """
    db.run("""
        CREATE TABLE edges AS
        SELECT source, entity AS target, min(position) AS position, any_value(sampled) AS sampled
        FROM resolved WHERE source IS NOT NULL GROUP BY source, entity
    """)
    outlinks = "SELECT source, target FROM edges ORDER BY source, position"
    _write_neighbours(db, folder / "outlinks", outlinks, _OUTLINKS_KEPT, entities)
    # One fixed shuffle of the sources, so that the cut lists of two popular entities still overlap.
    inlinks = "SELECT target, source FROM edges WHERE NOT sampled ORDER BY target, hash(source), source"
    _write_neighbours(db, folder / "inlinks", inlinks, _INLINKS_KEPT, entities)

    edges = db.scratch / "edges.bin"
    edges.touch()
    for piece in db.pieces("SELECT source, target FROM edges WHERE NOT sampled ORDER BY ALL", 1 << 20):
        append_array(edges, np.column_stack([numbers(piece, "source"), numbers(piece, "target")]), "<i4")
    return pagerank(partial(_read_edges, edges), entities)


def _write_neighbours(db: Database, stem: Path, query: str, kept: int, entities: int) -> None:
    writer = NeighbourWriter(stem)
    for piece in db.whole_groups(query, 1 << 20):
        rows, neighbours = (numbers(piece, name) for name in piece.column_names)
        bags = Bags(int(rows[-1] - rows[0]) + 1, rows - rows[0], neighbours, np.ones(len(rows)))
        writer.add(int(rows[0]), bags.first(kept))
    writer.close(entities)


def _read_edges(path: Path) -> Iterator[Array]:
    """Piece by piece, so that memory holds only vectors."""
    for offset in range(0, path.stat().st_size, 8 * _EDGES_AT_ONCE):
        yield np.fromfile(path, "<i4", 2 * _EDGES_AT_ONCE, offset=offset).reshape(-1, 2)
