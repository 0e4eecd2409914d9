"""From the postings that were found to a table of candidates."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np

from denota.kb.schema import ENTITY, EXTERNAL, KINDS, LINKS, Origin, is_entry, origins
from denota.pipeline.retrieve import forms
from denota.pipeline.retrieve.postings import Ask, Found, look_up
from denota.pipeline.tables import Batch, Candidates, Lookup
from denota.support.arrays import Array, queue_places
from denota.support.packing import unique_pairs

Forms = Callable[[Batch], Iterator[Ask]]
FORMS = (forms.fuller_names, forms.other_spellings, forms.near_spellings, forms.titles_with_regions)

_ANCHORS = 24
# With no link counts to order them, any of a name's many namesakes may be the one.
_UNCOUNTED_CANDIDATES = 100
_FAR_FETCHED = 10
_WELL_LINKED = 3


def retrieve(batch: Batch, other_forms: Sequence[Forms] = (*FORMS, forms.like_listed_names)) -> Candidates:
    found = in_order(batch, look_up(batch, chain.from_iterable(each(batch) for each in other_forms)))
    place = places_in_queue(found)
    # Where links already say what a name means, only the best known of its far-fetched meanings compete.
    is_open = (_totals(found, LINKS)[found.cell] < _WELL_LINKED) & (origins(found.facts) != Origin.LIST.value)
    kept = has_room(found, place, _ANCHORS) & (found.is_known_as | (place < _FAR_FETCHED) | is_open)
    return as_candidates(batch, found, kept)


def in_order(batch: Batch, found: Found) -> Found:
    """By query and look-up. A list's order says nothing, so where it has many namesakes, those that fit the text lead."""
    found = found.where(found.cell.argsort(kind="stable"))
    entries, cell = is_entry(found.facts).nonzero()[0], found.cell
    crowded = entries[np.bincount(cell[entries])[cell[entries]] > _FAR_FETCHED]
    if not len(crowded):
        return found
    weights, query = batch.term_weights, found.query[crowded]
    entities, row = np.unique(found.postings[crowded, ENTITY], return_inverse=True)
    bodies = batch.kb.bags("body", entities).take(row)
    # Against its section, less the name's own words.
    own, _ = bodies.shared(weights, batch.term_rows(query)[1])
    bodies = bodies.where(np.delete(np.arange(len(bodies.rows)), own))
    fit = bodies.dot_each(weights, batch.queries.section[query])
    # Of those that fit, the best go first. The rest keep their order, which is by popularity.
    order = np.arange(len(found))
    order[crowded] = crowded[np.lexsort((-fit, ~found.is_known_as[crowded], cell[crowded]))]
    return found.where(order)


def places_in_queue(found: Found) -> Array:
    """Each Origin queues apart, so that none crowds another out."""
    place, is_own = queue_places(found.cell * len(Origin) + origins(found.facts)), found.facts["in_own_list"]
    # What the user listed keeps its place among those, though a wiki has it too and ranks it low.
    place[is_own] = np.minimum(place[is_own], queue_places(found.cell[is_own]))
    return place


def has_room(found: Found, place: Array, anchors: int) -> Array:
    """`anchors` is how many of a wiki's entities are taken for a name."""
    return np.asarray(
        place < np.where(origins(found.facts) == Origin.WIKI.value, anchors, _UNCOUNTED_CANDIDATES)
    )


def _totals(found: Found, of: int) -> Array:
    """By `cell`."""
    cells = (found.query.max(initial=0) + 1) * len(Lookup)
    return np.bincount(found.cell, found.postings[:, of], cells).astype(np.float32)


def as_candidates(batch: Batch, everything: Found, kept: Array) -> Candidates:
    """What lies in the stated region stays too, however many namesakes are better known."""
    found = everything.where(kept | everything.in_stated_region(batch, ~kept))
    query, entity, row = unique_pairs(found.query, found.postings[:, ENTITY])
    cell, any_posting = row * len(Lookup) + found.lookup, np.zeros(len(query), np.intp)
    any_posting[row] = np.arange(len(row))

    def by_lookup(combine: np.ufunc, values: Array) -> Array:
        cells = np.zeros(len(query) * len(Lookup), values.dtype)
        combine.at(cells, cell, values)
        return cells.reshape(-1, len(Lookup))

    return Candidates(
        query=query,
        section=batch.queries.section[query],
        entity=entity,
        facts=found.facts.take(any_posting),
        ancestors=batch.kb.ancestors(entity).astype(np.int32),
        found=by_lookup(np.maximum, np.ones(len(cell), np.uint8)).view(bool),
        kinds=by_lookup(np.bitwise_or, found.postings[:, KINDS].astype(np.uint16)),
        links=by_lookup(np.add, found.postings[:, LINKS]),
        total_links=_totals(everything, LINKS).reshape(-1, len(Lookup))[query],
        external=by_lookup(np.add, found.postings[:, EXTERNAL]),
        total_external=_totals(everything, EXTERNAL).reshape(-1, len(Lookup))[query],
        draft_probability=np.zeros(len(query)),
    )
