"""Find each query's candidates."""

import numpy as np

from denota.kb.schema import ENTITY, EXTERNAL, KINDS, LINKS, Origin, is_entry, origins
from denota.pipeline.lookups import Found, is_known_as, look_up
from denota.pipeline.settings import Settings
from denota.pipeline.shapes import Candidates, Lookup, Passage
from denota.support.arrays import Array, turns

# With no link counts to order them, any of a name's many namesakes may be the one.
_UNCOUNTED_CANDIDATES = 100
_FAR_FETCHED = 10
_WELL_LINKED = 3


def retrieve(passage: Passage, settings: Settings) -> Candidates:
    found = look_up(passage, settings)
    shape = len(passage.queries), len(Lookup)
    total_links, total_external = (
        np.bincount(found.cell, found.postings[:, column], shape[0] * shape[1]).reshape(shape)
        for column in (LINKS, EXTERNAL)
    )
    found = _best_entries_first(found, passage)
    # What lies in the stated region stays, however many namesakes are better known.
    kept = _has_a_place(found, total_links, settings)
    dropped = (~kept).nonzero()[0]
    kept[dropped] = found.where(dropped).in_stated_region(passage)
    found = found.where(kept.nonzero()[0])
    pairs, first, row = np.unique(
        found.query << 32 | found.postings[:, ENTITY], return_index=True, return_inverse=True
    )
    cell, entity = row * len(Lookup) + found.lookup, pairs & 0xFFFFFFFF

    def by_lookup(combine: np.ufunc, values: Array) -> Array:
        cells = np.zeros(len(pairs) * len(Lookup), np.int64)
        combine.at(cells, cell, values.astype(np.int64))
        return cells.reshape(-1, len(Lookup))

    return Candidates(
        company=passage.company,
        query=pairs >> 32,
        entity=entity,
        facts=found.facts.take(first),
        ancestors=passage.kb.ancestors(entity).astype(np.int32),
        found=by_lookup(np.add, np.ones(len(cell))) > 0,
        links=by_lookup(np.add, found.postings[:, LINKS]),
        kinds=by_lookup(np.bitwise_or, found.postings[:, KINDS]),
        external=by_lookup(np.add, found.postings[:, EXTERNAL]),
        total_links=total_links,
        total_external=total_external,
        belief=np.zeros(len(pairs)),
    )


def _best_entries_first(found: Found, passage: Passage) -> Found:
    """A list's order says nothing, so where some of its namesakes must go, those that fit the text stay."""
    entries = is_entry(found.facts).nonzero()[0]
    crowded = entries[np.bincount(found.cell[entries])[found.cell[entries]] > _FAR_FETCHED]
    if not len(crowded):
        return found
    weights, query = passage.term_weights, found.query[crowded]
    entities, row = np.unique(found.postings[crowded, ENTITY], return_inverse=True)
    bodies = passage.kb.bags("body", entities).take(row)
    # Against its stretch, less the name's own words.
    own, _ = bodies.shared(weights, passage.term_rows(query)[1])
    bodies = bodies.where(np.delete(np.arange(len(bodies.rows)), own))
    fit = bodies.dot_each(weights, passage.stretch_of[query])
    # Of those that fit, the best go first. The rest keep their order, which is by popularity.
    order = np.arange(len(found.query))
    order[crowded] = crowded[np.lexsort((-fit, ~is_known_as(found.postings[crowded]), found.cell[crowded]))]
    return found.where(order)


def _has_a_place(found: Found, total_links: Array, settings: Settings) -> Array:
    """Each Origin queues apart, so that none crowds another out."""
    origin, is_known = origins(found.facts), is_known_as(found.postings)
    place, is_own = turns(found.cell * len(Origin) + origin), found.facts["in_own_list"]
    # What the user listed keeps its place among those, though a wiki has it too and ranks it low.
    place[is_own] = np.minimum(place[is_own], turns(found.cell[is_own]))
    kept = place < np.where(origin == Origin.WIKI, settings.anchors, _UNCOUNTED_CANDIDATES)
    if not settings.implied_names:
        return np.asarray(kept & (is_known | (found.lookup >= Lookup.NGRAMS)))
    # Where links already say what a name means, only the best known of its far-fetched meanings compete.
    is_open = (total_links[found.query, found.lookup] < _WELL_LINKED) & (origin != Origin.LIST)
    return np.asarray(kept & (is_known | (place < _FAR_FETCHED) | is_open))
