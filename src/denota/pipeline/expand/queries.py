"""A query for each span, and at last one for the spans that agree in all that is known of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import repeat

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ORGANISATION, PERSON, Level
from denota.names.tables import tables
from denota.pipeline.tables import Batch, Queries, Sections, Spans, Tokens, Trait, has
from denota.support.arrays import Array, group_max, run_starts
from denota.support.columns import distinct, strings
from denota.text.languages import Language
from denota.text.normalize import fold, name_key

Expansion = Callable[[KnowledgeBase, Tokens, Spans, Queries], Queries]
"""Adds to queries that have a row for each span."""

# A section's bounded size keeps long documents linear.
_SECTION_QUERIES, _SECTION_CHARACTERS, _MARGIN = 100, 8000, 2000


def expand(
    kb: KnowledgeBase, tokens: Tokens, spans: Spans, near: Array, expansions: Iterable[Expansion]
) -> Batch:
    """`near` has a row for each document."""
    queries = _as_written(tokens, spans)
    for expansion in expansions:
        queries = expansion(kb, tokens, spans, queries)
    # One name can mean a person, a club and a town.
    is_typed = spans.is_typed | (
        (spans.type <= ORGANISATION) & np.array([" " not in each for each in queries.text], bool)
    )
    known = (
        queries.text,
        queries.long_form,
        queries.region,
        queries.region_in_list,
        queries.region_elsewhere,
        queries.unit,
        queries.gender,
    )
    _, sense = distinct(
        list(zip(*(each.tolist() for each in (*known, np.where(is_typed, spans.type, -1))), strict=True))
    )
    section = np.fromiter(_sections(tokens.document[spans.first], spans, sense), np.intp, len(spans))
    is_wanted = np.bincount(section, spans.is_asked) > 0
    kept, section = is_wanted[section], (is_wanted.cumsum() - 1)[section]
    spans, queries = spans.where(kept), replace(queries, section=section).where(kept)
    _, query = distinct(list(zip(queries.section.tolist(), sense[kept].tolist(), strict=True)))
    sections = _bounds(tokens, spans, queries.section, near)
    return Batch(
        kb,
        tokens,
        replace(spans, query=query),
        queries.where(np.unique(query, return_index=True)[1]),
        sections,
    )


def _as_written(tokens: Tokens, spans: Spans) -> Queries:
    texts, place = distinct(tokens.written(spans.start, spans.end))
    folded = list(map(fold, texts))
    keys = [own.replace(" ", "") or text for own, text in zip(folded, texts, strict=True)]
    none, nothing = np.full(len(spans), "", object), np.zeros(len(spans), np.intp)
    return Queries(
        section=nothing,
        text=strings(texts)[place],
        folded=strings(folded)[place],
        key=strings(keys)[place],
        is_person=spans.type == PERSON,
        gender=_genders(tokens, spans),
        unit=_units(tokens, spans),
        long_form=none,
        acronym=none,
        region=none,
        region_in_list=nothing,
        region_elsewhere=none,
    )


def _genders(tokens: Tokens, spans: Spans) -> Array:
    """By a title just before each name, or at its start."""
    genders, titled, titles = np.zeros(len(spans), np.int8), spans.has_honorific.nonzero()[0], tables().titles
    before, own = (tokens.words.key[tokens.beside(spans.first[titled], step)] for step in (-1, 0))
    genders[titled] = [
        titles.get(one) or titles.get(other, 0) for one, other in zip(before, own, strict=True)
    ]
    return genders


def _units(tokens: Tokens, spans: Spans) -> Array:
    """A name's own last or first word may say it, or the words before it: `state of Texas`, `calle Toledo`."""
    unit = np.fromiter(map(_levels(tokens.lang).get, tokens.words.key, repeat(0)), np.int8)
    last, first = (unit[tokens.word[each]] * (spans.first < spans.last) for each in (spans.last, spans.first))
    before, further = tokens.beside(spans.first, -1), tokens.beside(spans.first, -2)
    is_particle = has(tokens.words.traits[before], Trait.PARTICLE) & has(
        tokens.words.traits[before], Trait.LOWER_CASE
    )
    is_street = unit[before] == Level.FEATURE.value
    return np.select(
        [last > 0, first > 0, is_particle, is_street], [last, first, unit[further], unit[before]]
    )


@cache
def _levels(lang: Language) -> dict[str, Level]:
    streets = dict.fromkeys(map(name_key, lang.street_words), Level.FEATURE)
    return streets | {word: Level[kind.upper()] for word, kind in lang.units.items()}


def _sections(document: Array, spans: Spans, sense: Array) -> Iterator[int]:
    """The number of each span's."""
    section, current, opening, reach, senses = -1, -1, 0, 0, set[int]()
    rows = zip(
        *(each.tolist() for each in (document, spans.start, spans.end, spans.given, sense)), strict=True
    )
    for own_document, start, end, given, own_sense in rows:
        is_full = len(senses) >= _SECTION_QUERIES or start - opening > _SECTION_CHARACTERS
        # Proposals that overlap are chosen among together.
        if own_document != current or (
            is_full and (start >= reach or (given >= 0 and len(senses) >= 2 * _SECTION_QUERIES))
        ):
            section, current, opening, senses = section + 1, own_document, start, set()
        senses.add(own_sense)
        reach = end if end > reach else reach
        yield section


def _bounds(tokens: Tokens, spans: Spans, section: Array, near: Array) -> Sections:
    openers = run_starts(section)
    document = tokens.document[spans.first[openers]]
    end = group_max(section, spans.end.astype(float), len(openers)) + _MARGIN
    first = tokens.start.searchsorted(spans.start[openers] - _MARGIN).clip(max=spans.first[openers])
    last = np.maximum(
        tokens.start.searchsorted(end) - 1, group_max(section, spans.last.astype(float), len(openers))
    )
    return Sections(
        document,
        first=np.maximum(first, tokens.document.searchsorted(document)),
        last=np.minimum(last.astype(np.intp), tokens.document.searchsorted(document, "right") - 1),
        near=near[document],
    )
