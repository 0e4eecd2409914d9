"""Ask the KB for each query's name, and for the other forms that it may have there."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from denota.kb.lists import LONGEST_FOR_TEXT, indexed_lists
from denota.kb.minhash import signature
from denota.kb.schema import (
    ENTITY,
    EXTERNAL,
    FULL_NAME,
    KINDS,
    LINKS,
    WHOLE_NAME,
    Listed,
    Origin,
    is_entry,
    origins,
    postings_of,
)
from denota.kb.search import lies_in_own, similar_entities
from denota.names.parse import parse
from denota.names.variants import variants
from denota.pipeline.completions import completions
from denota.pipeline.misspellings import misspellings, nearest_by_ngrams
from denota.pipeline.regions import titled_with
from denota.pipeline.settings import Settings
from denota.pipeline.shapes import Lookup, Passage, Query
from denota.support.arrays import Array, run_starts, turns
from denota.text.normalize import name_key

_LIKELY_NAME = 0.2
_FEW = 3


class Found(NamedTuple):
    """The postings of every look-up, end to end."""

    postings: Array
    query: Array
    lookup: Array
    facts: Array

    def where(self, rows: Array) -> "Found":
        return Found(*(column.take(rows, axis=0) for column in self))

    @property
    def cell(self) -> Array:
        """Numbers each pair of query and look-up."""
        cells: Array = self.query * len(Lookup) + self.lookup
        return cells

    def in_stated_region(self, passage: Passage) -> Array:
        inside, (regions, region) = np.zeros(len(self.query), bool), passage.regions
        if len(rows := (region[self.query] >= 0).nonzero()[0]):
            ancestors = passage.kb.ancestors(self.postings[rows, ENTITY])
            inside[rows] = lies_in_own(passage.kb, ancestors, regions, region[self.query[rows]])
        return inside


class _Standing(IntEnum):
    """Of a name as it is written, by its first meaning in the KB."""

    UNKNOWN = 0
    IMPLIED = 1
    FULL_NAME = 2
    LINKED = 3


class _Kept(IntEnum):
    """Which of a key's postings are."""

    ALL = 0
    KNOWN_AS = 1
    FEW = 2  # the best known, those in the stated region, and a list's entries that have the name in full
    FEW_FULL_NAMES = 3


_Ask = tuple[Lookup, str, _Kept]


def look_up(passage: Passage, settings: Settings) -> Found:
    kb, queries, direct = passage.kb, passage.queries, passage.named
    parts = [
        _found(passage, kb.spelled_each([query.text for query in queries]), Lookup.SPELLED),
        _found(passage, direct, Lookup.FOLDED),
        _other_forms(passage, _standings(direct, len(queries)), settings),
    ]
    if settings.similar_texts:
        similar = postings_of(similar_entities(kb, signature(passage.text))[: settings.similar_texts])
        parts.append(_found(passage, Listed.of([similar] * len(queries)), Lookup.SIMILAR_TEXT))
    found = Found(*map(np.concatenate, zip(*parts, strict=True)))
    return found.where(found.cell.argsort(kind="stable"))


def is_known_as(postings: Array) -> Array:
    known: Array = (postings[:, LINKS] | postings[:, EXTERNAL] | postings[:, KINDS] & WHOLE_NAME) > 0
    return known


def _found(passage: Passage, by_query: Listed, lookup: Lookup) -> Found:
    lookups = np.full(len(by_query.name), int(lookup))
    return Found(by_query.postings, by_query.name, lookups, passage.kb.facts(by_query.entities))


def _standings(direct: Listed, queries: int) -> list[int]:
    first, standings = direct.where(run_starts(direct.name)), np.full(queries, _Standing.UNKNOWN)
    unlinked = np.where(first.postings[:, KINDS] & FULL_NAME, _Standing.FULL_NAME, _Standing.IMPLIED)
    standings[first.name] = np.where(first.postings[:, LINKS], _Standing.LINKED, unlinked)
    return list(standings.tolist())


def _other_forms(passage: Passage, standings: list[int], settings: Settings) -> Found:
    asks = [
        (number, *ask)
        for number, (query, standing) in enumerate(zip(passage.queries, standings, strict=True))
        for ask in _forms(query, standing, passage, settings)
    ]
    asks += _titles(passage)
    if settings.compares_parts:
        asks += _like_listed_names(passage, standings)
    listed = passage.kb.named_each([key for _, _, key, _ in asks])
    query, lookup, kept = (np.array([ask[at] for ask in asks], np.int64)[listed.name] for at in (0, 1, 3))
    found = Found(listed.postings, query, lookup, passage.kb.facts(listed.entities))
    is_known = is_known_as(found.postings)
    stays = (kept == _Kept.ALL) | ((kept == _Kept.KNOWN_AS) & (is_known | is_entry(found.facts)))
    if len(rows := (kept == _Kept.FEW).nonzero()[0]):
        few = found.where(rows)
        is_best = turns(listed.name[rows] * len(Origin) + origins(few.facts)) < _FEW
        stays[rows] = is_best | (is_entry(few.facts) & is_known[rows]) | few.in_stated_region(passage)
    full_names = ((kept == _Kept.FEW_FULL_NAMES) & (found.postings[:, KINDS] & FULL_NAME > 0)).nonzero()[0]
    stays[full_names] = turns(listed.name[full_names]) < _FEW
    return found.where(stays.nonzero()[0])


def _titles(passage: Passage) -> Iterator[tuple[int, Lookup, str, _Kept]]:
    """What a wiki would call each name that has a region."""
    regions, region = passage.regions
    numbers = (region >= 0).nonzero()[0].tolist()
    titles = titled_with(passage.kb, regions, [passage.queries[number].key for number in numbers])
    for number, keys in zip(numbers, titles, strict=True):
        lookup = Lookup.QUALIFIED if passage.queries[number].region else Lookup.QUALIFIED_ELSEWHERE
        yield from ((number, lookup, key, _Kept.ALL) for key in keys)


def _like_listed_names(passage: Passage, standings: list[int]) -> Iterator[tuple[int, Lookup, str, _Kept]]:
    """A list has no links to say how else its names are written, so it is searched more widely than a wiki."""
    for index in indexed_lists(passage.kb, LONGEST_FOR_TEXT).values():
        asked = {
            number: parse(query.text, query.type, passage.lang)
            for number, query in enumerate(passage.queries)
            if standings[number] < _Standing.LINKED and _is_likely_name(query)
        }
        for number, found in zip(asked, index.find([*asked.values()]), strict=True):
            keys = dict.fromkeys(name_key(each.written) for each in found[:_FEW])
            yield from (
                (number, Lookup.NGRAMS, key, _Kept.FEW) for key in keys if key != passage.queries[number].key
            )


def _forms(query: Query, standing: int, passage: Passage, settings: Settings) -> list[_Ask]:
    kb, lang, is_weak = passage.kb, passage.lang, standing < _Standing.FULL_NAME
    asks: list[_Ask] = []
    if query.long_form:
        keys = name_key(query.long_form), *variants(query.long_form, query.type, lang).same[:1]
        asks += [(Lookup.LONG_FORM, key, _Kept.ALL) for key in keys]
    if query.acronym:
        asks.append((Lookup.VARIANT, name_key(query.acronym), _Kept.ALL))
    if settings.implied_names:
        same, shorter = variants(query.text, query.type, lang)
        if is_weak:
            same = tuple(dict.fromkeys([*same, *completions(query.text, lang, kb)]))
        asks += [(Lookup.VARIANT, key, _Kept.KNOWN_AS if standing else _Kept.ALL) for key in same]
        if shorter and standing < _Standing.LINKED:
            asks += [(Lookup.SHORTER, key, _Kept.KNOWN_AS) for key in shorter]
    if is_weak and settings.ngrams == "when weak" and _may_be_misspelt(query, passage):
        asks += [(Lookup.NGRAMS, key, _Kept.FEW) for key in misspellings(query.key, kb)]
    if settings.ngrams == "always":
        nearest = nearest_by_ngrams(name_key(query.long_form or query.text), kb)
        asks += [(Lookup.NGRAMS, key, _Kept.FEW_FULL_NAMES) for key in nearest]
    return asks


def _may_be_misspelt(query: Query, passage: Passage) -> bool:
    """The search is slow, so it is kept for a likely name. Several words that are all known are taken as meant."""
    lexicon, words = passage.lexicon, query.text.split()
    is_familiar = all(lexicon.word(word).capitals or lexicon.lists(name_key(word)) for word in words)
    is_lone_name = len(words) == 1 and not lexicon.word(words[0]).is_ordinary
    return _is_likely_name(query) and (is_lone_name or not is_familiar)


def _is_likely_name(query: Query) -> bool:
    return any(name.presence > _LIKELY_NAME for name in query.names)
