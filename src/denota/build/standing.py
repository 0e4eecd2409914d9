"""How well known each entity is, which orders those that share a name and says whose names are worth most room."""

from pathlib import Path

import numpy as np

from denota.build.database import numbers
from denota.build.job import ReduceJob
from denota.kb.mapping import append_array, read_array
from denota.kb.schema import FULL_NAME, NameKind
from denota.support.arrays import Array

# `searchable` has the kinds of an entity's names that are found when misspelt. With none, nor are parts of its name found.
# `lacks_rivals` marks a few pages without the rest of their wiki, each of which would take everyone with part of its name.
_STANDING = np.dtype(
    [("prominence", "<f8"), ("links", "<u4"), ("is_entry", "?"), ("lacks_rivals", "?"), ("searchable", "u1")]
)
_FILE = "standing.bin"
# The links that a page needs for that if it has no text, and for its redirects to be among them. Two redirects count as one.
_KNOWN, _WELL_KNOWN = 2, 10


def rank_by_prominence(job: ReduceJob) -> None:
    """Makes `anchors` and the file that `read_standing` reads."""
    db = job.db
    db.make(
        "anchors",
        """
        SELECT anchor, entity, count(*) AS links, false AS is_estimate FROM resolved WHERE source IS NOT NULL GROUP BY ALL
        UNION ALL SELECT name, entity, links, true FROM (FROM side_names WHERE links > 0) JOIN titles ON title = id
        """,
    )
    links, redirects, estimates = np.zeros((3, job.rows), np.uint32)
    for counts, query in (
        (links, "entity, links FROM anchors"),
        (estimates, "entity, 1 FROM anchors WHERE is_estimate"),
        (redirects, "entity, 1 FROM titles WHERE redirected"),
    ):
        for piece in db.pieces(f"SELECT {query}", 1 << 20):
            np.add.at(counts, piece[0].to_numpy(), piece[1].to_numpy().astype(np.uint32))
    for piece in db.pieces("""
        SELECT entity, from_list AND level = 0 AS is_entry, is_page, was_read,
            coalesce(popularity + 100, 0) + ln(1 + length) + ln(1 + greatest(coalesce(population, 0), 0)) AS size
        FROM entities ORDER BY entity
    """):
        entities, standing = numbers(piece, "entity"), np.zeros(len(piece), _STANDING)
        standing["links"], standing["is_entry"] = links[entities], numbers(piece, "is_entry")
        standing["prominence"] = links[entities] + np.log1p(redirects[entities]) + numbers(piece, "size")
        fame = np.where(numbers(piece, "is_page"), links[entities] + redirects[entities] // 2, _WELL_KNOWN)
        standing["lacks_rivals"] = estimates[entities] > 0
        standing["searchable"] = np.select(
            [standing["lacks_rivals"], fame >= _WELL_KNOWN, (fame >= _KNOWN) | numbers(piece, "was_read")],
            [0, FULL_NAME, FULL_NAME & ~int(NameKind.ALIAS)],
        )
        append_array(db.scratch / _FILE, standing, _STANDING)
    job.counts["links"] = int(links.sum())


def read_standing(scratch: Path) -> Array:
    return read_array(scratch / _FILE, _STANDING)
