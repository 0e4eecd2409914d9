"""The other forms that a name may have in the KB. Each function asks for one kind."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np

from denota.kb.lists import LONGEST_FOR_TEXT, indexed_lists
from denota.kb.schema import FULL_NAME, KINDS, LINKS, PERSON
from denota.names.parse import parse
from denota.names.variants import variants
from denota.pipeline.expand.regions import titled_with
from denota.pipeline.retrieve.completions import completions
from denota.pipeline.retrieve.misspellings import misspellings
from denota.pipeline.retrieve.postings import FEW, Ask, Kept
from denota.pipeline.tables import Batch, Lookup, Trait, has
from denota.support.arrays import Array, over_ranges, run_starts
from denota.text.normalize import name_key

_LIKELY_NAME, _SURELY_PERSON = 0.2, 0.9


class _Standing(IntEnum):
    """Of a name as it is written, by its first meaning in the KB."""

    UNKNOWN = 0
    IMPLIED = 1
    FULL_NAME = 2
    LINKED = 3


def _standings(batch: Batch) -> Array:
    first, standings = batch.named.where(run_starts(batch.named.name)), np.zeros(len(batch.queries), np.int8)
    unlinked = np.where(first.postings[:, KINDS] & FULL_NAME, _Standing.FULL_NAME, _Standing.IMPLIED)
    standings[first.name] = np.where(first.postings[:, LINKS], _Standing.LINKED, unlinked)
    return standings


def fuller_names(batch: Batch) -> Iterator[Ask]:
    queries, types = batch.queries, batch.queries.read_as
    for query in (queries.long_form != "").nonzero()[0].tolist():
        long = queries.long_form[query]
        for key in name_key(long), *variants(long, types[query], batch.lang).same[:1]:
            yield Ask(query, Lookup.LONG_FORM, key)
    for query in (queries.acronym != "").nonzero()[0].tolist():
        yield Ask(query, Lookup.VARIANT, name_key(queries.acronym[query]))


def titles_with_regions(batch: Batch) -> Iterator[Ask]:
    """What a wiki would call each name that has a region."""
    regions, region = batch.regions
    queries = (region >= 0).nonzero()[0].tolist()
    for query, keys in zip(
        queries, titled_with(batch.kb, regions, batch.queries.key[queries].tolist()), strict=True
    ):
        lookup = Lookup.QUALIFIED if batch.queries.region[query] else Lookup.QUALIFIED_ELSEWHERE
        yield from (Ask(query, lookup, key) for key in keys)


def other_spellings(batch: Batch) -> Iterator[Ask]:
    standings, queries = batch.once(_standings), batch.queries
    is_unknown, is_weak, is_unlinked = (
        standings < each.value for each in (_Standing.IMPLIED, _Standing.FULL_NAME, _Standing.LINKED)
    )
    found = [
        variants(text, kind, batch.lang) for text, kind in zip(queries.text, queries.read_as, strict=True)
    ]
    same = [each.same for each in found]
    for query in (is_weak & (batch.type_probabilities[:, PERSON] < _SURELY_PERSON)).nonzero()[0].tolist():
        if "." in queries.text[query]:
            same[query] = tuple(
                dict.fromkeys([*same[query], *completions(queries.text[query], batch.lang, batch.kb)])
            )
    yield from _asks(is_unknown, same, Lookup.VARIANT, Kept.ALL)
    yield from _asks(~is_unknown, same, Lookup.VARIANT, Kept.KNOWN_AS)
    yield from _asks(is_unlinked, [each.shorter for each in found], Lookup.SHORTER, Kept.KNOWN_AS)


def _asks(is_asked: Array, keys: Sequence[Sequence[str]], lookup: Lookup, kept: Kept) -> list[Ask]:
    return [Ask(query, lookup, key, kept) for query in is_asked.nonzero()[0].tolist() for key in keys[query]]


def near_spellings(batch: Batch) -> Iterator[Ask]:
    """The search is slow, so it is kept for a likely name. Several words that are all known are taken as meant."""
    tokens, first, last = (
        batch.tokens,
        batch.spans.first[batch.first_spans],
        batch.spans.last[batch.first_spans],
    )
    is_strange = (
        has(tokens.words.traits, Trait.LETTERED) & (tokens.words.capitals == 0) & (tokens.words.lists == 0)
    )
    is_lone_name = (first == last) & ~has(tokens.traits[first], Trait.ORDINARY)
    is_lone_name &= np.array([" " not in each for each in batch.queries.text])  # It may stand for a full one.
    may_be_misspelt = is_lone_name | over_ranges(np.logical_or, is_strange[tokens.word], first, last)
    asked = (
        may_be_misspelt & (batch.once(_standings) < _Standing.FULL_NAME) & (batch.presence > _LIKELY_NAME)
    ).nonzero()[0]
    found = misspellings(batch.queries.key[asked].tolist(), batch.kb)
    for query, keys in zip(asked.tolist(), found, strict=True):
        yield from (Ask(query, Lookup.NGRAMS, key, Kept.FEW) for key in keys)


def like_listed_names(batch: Batch) -> Iterator[Ask]:
    """A list has no links to say how else its names are written, so it is searched more widely than a wiki."""
    queries, types = batch.queries, batch.queries.read_as
    for index in indexed_lists(batch.kb, LONGEST_FOR_TEXT).values():
        asked = (
            ((batch.once(_standings) < _Standing.LINKED) & (batch.presence > _LIKELY_NAME))
            .nonzero()[0]
            .tolist()
        )
        names = [parse(queries.text[query], types[query], batch.lang) for query in asked]
        for query, found in zip(asked, index.find(names), strict=True):
            keys = dict.fromkeys(name_key(each.written) for each in found[:FEW])
            yield from (Ask(query, Lookup.NGRAMS, key, Kept.FEW) for key in keys if key != queries.key[query])
