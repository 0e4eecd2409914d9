"""Find each query's candidates."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from denota.features.places import lies_in
from denota.kb.minhash import signature
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import (
    ENTITY,
    EXTERNAL,
    FULL_NAME,
    KINDS,
    LINKS,
    NO_POSTINGS,
    WHOLE_NAME,
    Origin,
    is_entry,
    origins,
    postings_of,
)
from denota.kb.search import similar_entities
from denota.link.completions import completions
from denota.link.misspellings import misspellings, nearest_by_ngrams
from denota.link.regions import titled_with
from denota.link.settings import Settings
from denota.link.shapes import Candidates, Lookup, Passage, Query
from denota.link.variants import Variants, variants
from denota.support.arrays import Array, turns
from denota.text.normalize import name_key

# With no link counts to order them, any of a name's many namesakes may be the one.
_UNCOUNTED_CANDIDATES = 100
_FAR_FETCHED = 10
_WELL_LINKED = 3
_LIKELY_NAME = 0.2


class _Found(NamedTuple):
    """The postings of every look-up, end to end."""

    postings: Array
    query: Array
    lookup: Array
    facts: Array

    def where(self, kept: Array) -> "_Found":
        return _Found(*(column[kept] for column in self))

    @property
    def cell(self) -> Array:
        """Numbers each pair of query and look-up."""
        cells: Array = self.query * len(Lookup) + self.lookup
        return cells


def retrieve(passage: Passage, settings: Settings) -> Candidates:
    found = _find(passage, settings)
    shape = len(passage.queries), len(Lookup)
    total_links, total_external = (
        np.bincount(found.cell, found.postings[:, column], shape[0] * shape[1]).reshape(shape)
        for column in (LINKS, EXTERNAL)
    )
    found = _best_entries_first(found, passage)
    found = found.where(_has_a_place(found, total_links, settings) | _is_in_stated_region(found, passage))
    pairs, first, row = np.unique(
        found.query << 32 | found.postings[:, ENTITY], return_index=True, return_inverse=True
    )
    links, kinds, external, hits = np.zeros((4, len(pairs), len(Lookup)), np.int64)
    np.add.at(links, (row, found.lookup), found.postings[:, LINKS].astype(np.int64))
    np.add.at(external, (row, found.lookup), found.postings[:, EXTERNAL].astype(np.int64))
    np.bitwise_or.at(kinds, (row, found.lookup), found.postings[:, KINDS].astype(np.int64))
    hits[row, found.lookup] = 1
    return Candidates(
        voices=passage.voices,
        query=found.query[first],
        entity=found.postings[first, ENTITY].astype(np.int64),
        facts=found.facts[first],
        found=hits > 0,
        links=links,
        kinds=kinds,
        external=external,
        total_links=total_links,
        total_external=total_external,
        belief=np.zeros(len(pairs)),
    )


def _find(passage: Passage, settings: Settings) -> _Found:
    similar = NO_POSTINGS
    if settings.similar_texts:
        similar = postings_of(similar_entities(passage.kb, signature(passage.text))[: settings.similar_texts])
    lists = [(0, Lookup.SPELLED, NO_POSTINGS)] + [
        (number, lookup, postings)
        for number, query in enumerate(passage.queries)
        for lookup, postings in (*_look_up(query, passage, settings), (Lookup.SIMILAR_TEXT, similar))
        if len(postings)
    ]
    queries, lookups, each_postings = zip(*lists, strict=True)
    postings, lengths = np.concatenate(each_postings), list(map(len, each_postings))
    facts = passage.kb.facts(postings[:, ENTITY])
    return _Found(postings, np.repeat(queries, lengths), np.repeat(lookups, lengths), facts)


def _best_entries_first(found: _Found, passage: Passage) -> _Found:
    """A list's order says nothing, so where some of its namesakes must go, those that fit the text stay."""
    entries = is_entry(found.facts).nonzero()[0]
    crowded = entries[np.bincount(found.cell[entries])[found.cell[entries]] > _FAR_FETCHED]
    if not len(crowded):
        return found
    entities, row = np.unique(found.postings[crowded, ENTITY], return_inverse=True)
    weights, query = passage.term_weights, found.query[crowded]
    bodies, fit = passage.kb.bags("body", entities), np.zeros(len(crowded))
    for number in np.unique(query):
        # Its stretch, less the name's own words.
        whole = weights.where(weights.rows == passage.stretch_of[number])
        others = whole.where(~np.isin(whole.keys, weights.keys[weights.rows == passage.term_rows(number)[1]]))
        fit[query == number] = bodies.dot(replace(others, count=1, rows=0 * others.rows))[
            row[query == number], 0
        ]
    # Of those that fit, the best go first. The rest keep their order, which is by popularity.
    order = np.arange(len(found.query))
    order[crowded] = crowded[np.lexsort((-fit, ~_is_known_as(found.postings[crowded]), found.cell[crowded]))]
    return found.where(order)


def _has_a_place(found: _Found, total_links: Array, settings: Settings) -> Array:
    """Each Origin queues apart, so that none crowds another out."""
    origin, is_known = origins(found.facts), _is_known_as(found.postings)
    place, is_own = turns(found.cell * len(Origin) + origin), found.facts["in_own_list"]
    # What the user listed keeps its place among those, though a wiki has it too and ranks it low.
    place[is_own] = np.minimum(place[is_own], turns(found.cell[is_own]))
    kept = place < np.where(origin == Origin.WIKI, settings.anchors, _UNCOUNTED_CANDIDATES)
    if not settings.implied_names:
        return np.asarray(kept & (is_known | (found.lookup >= Lookup.NGRAMS)))
    # Where links already say what a name means, only the best known of its far-fetched meanings compete.
    is_open = (total_links[found.query, found.lookup] < _WELL_LINKED) & (origin != Origin.LIST)
    return np.asarray(kept & (is_known | (place < _FAR_FETCHED) | is_open))


def _is_in_stated_region(found: _Found, passage: Passage) -> Array:
    """However many namesakes are better known."""
    inside = np.zeros(len(found.query), bool)
    for number, query in enumerate(passage.queries):
        if query.qualifier or query.region_elsewhere:
            rows = found.query == number
            inside[rows] = _lie_in_region_of(query, passage.kb, found.postings[rows])
    return inside


def _lie_in_region_of(query: Query, kb: KnowledgeBase, postings: Array) -> Array:
    region = query.qualifier or query.region_elsewhere
    return lies_in(kb, kb.ancestors(postings[:, ENTITY]), region) if region else np.zeros(len(postings), bool)


def _look_up(query: Query, passage: Passage, settings: Settings) -> Iterator[tuple[Lookup, Array]]:
    kb = passage.kb
    direct = kb.named(query.key)
    yield Lookup.SPELLED, kb.spelled(query.text)
    yield Lookup.FOLDED, direct
    well_known = len(direct) > 0 and bool(direct[0, LINKS] or direct[0, KINDS] & FULL_NAME)
    if query.long_form:
        for key in name_key(query.long_form), *variants(query.long_form, passage.lang).same[:1]:
            yield Lookup.LONG_FORM, kb.named(key)
    if query.acronym:
        yield Lookup.VARIANT, kb.named(name_key(query.acronym))
    for lookup, region in (
        (Lookup.QUALIFIED, query.qualifier),
        (Lookup.QUALIFIED_ELSEWHERE, query.region_elsewhere),
    ):
        for key in titled_with(region, query.key, kb) if region else ():
            yield lookup, kb.named(key)
    same, shorter = variants(query.text, passage.lang) if settings.implied_names else Variants((), ())
    if settings.implied_names and not well_known:
        same = tuple(dict.fromkeys([*same, *completions(query.text, passage.lang, kb)]))
    for lookup, keys in (
        (Lookup.VARIANT, same),
        (Lookup.SHORTER, () if well_known and direct[0, LINKS] else shorter),
    ):
        for key in keys:
            postings = kb.named(key)
            if len(postings) and (len(direct) or lookup == Lookup.SHORTER):
                postings = postings[_is_known_as(postings)]
            yield lookup, postings
    if settings.ngrams == "when weak" and not well_known and _may_be_misspelt(query, passage):
        for key in misspellings(query.key, kb):
            yield Lookup.NGRAMS, _few(query, kb, kb.named(key))
    if settings.ngrams == "always":
        for key in nearest_by_ngrams(name_key(query.long_form or query.text), kb):
            postings = kb.named(key)
            yield Lookup.NGRAMS, postings[postings[:, KINDS] & FULL_NAME > 0][:3]


def _few(query: Query, kb: KnowledgeBase, postings: Array) -> Array:
    """The three best known, those in the stated region, and a list's entries that have the name in full."""
    facts = kb.facts(postings[:, ENTITY])
    is_kept = (turns(origins(facts)) < 3) | (is_entry(facts) & _is_known_as(postings))
    few: Array = postings[is_kept | _lie_in_region_of(query, kb, postings)]
    return few


def _is_known_as(postings: Array) -> Array:
    known: Array = (postings[:, LINKS] | postings[:, EXTERNAL] | postings[:, KINDS] & WHOLE_NAME) > 0
    return known


def _may_be_misspelt(query: Query, passage: Passage) -> bool:
    """The search is slow, so it is kept for a likely name. Several words that are all known are taken as meant."""
    lexicon, words = passage.lexicon, query.text.split()
    is_familiar = all(lexicon.word(word).capitals or lexicon.lists(name_key(word)) for word in words)
    is_lone_name = len(words) == 1 and not lexicon.word(words[0]).is_ordinary
    return any(name.presence > _LIKELY_NAME for name in query.names) and (is_lone_name or not is_familiar)
