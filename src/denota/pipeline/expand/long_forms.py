"""The fuller name that a short one stands for in its document."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ORGANISATION, PERSON, PLACE, TYPES
from denota.names.parse import parse
from denota.names.parts import Gender, ParsedName, conflict
from denota.names.variants import Form, key_of, short_forms
from denota.pipeline.tables import Queries, Spans, Tokens, Trait, has
from denota.support.arrays import Array, among, owners, ranges
from denota.support.columns import distinct, strings
from denota.support.packing import pack, unique_pairs
from denota.text.hashed import text_hashes
from denota.text.lexicon import GIVEN_NAME
from denota.text.normalize import fold, name_key

_SURELY_PERSON = 0.7
_OPENING_CHARACTERS = 300  # where a headline comes before its story
_NEAREST_TRIED = 8
# Whoever repeats a whole name without its Jr. means the father, and Lamar is not Lamar County.
SHORT_FORMS = {
    PERSON: {Form.START, Form.MIDDLE, Form.END, Form.ENDS, Form.INITIALS},
    ORGANISATION: {Form.START, Form.END, Form.WITHOUT_HEAD},
}


class _ParsedSpan(NamedTuple):
    span: int
    document: int
    start: int
    type: int
    text: str
    parsed: ParsedName


def with_people_in_full(kb: KnowledgeBase, tokens: Tokens, spans: Spans, queries: Queries) -> Queries:
    """As `with_long_forms`. But a person named in full is who the short name means, whoever else the KB knows by it."""
    short, full, texts = _fuller_names(tokens, spans, queries, SHORT_FORMS)
    opening = np.array(tokens.texts.starts)[tokens.document[spans.first[short]]] + _OPENING_CHARACTERS
    came_first = (spans.start[full] < spans.start[short]) | (spans.start[short] < opening)
    is_same = (
        came_first & queries.is_person[short] & (spans.type_probabilities[full, PERSON] > _SURELY_PERSON)
    )
    rows = short[is_same]
    return replace(
        queries,
        text=_put(queries.text, rows, texts[is_same]),
        folded=_put(queries.folded, rows, strings(map(fold, texts[is_same]))),
        key=_put(queries.key, rows, strings(map(name_key, texts[is_same]))),
        long_form=_put(queries.long_form, short[~is_same], texts[~is_same]),
        region=_put(queries.region, rows, ""),
        region_in_list=_put(queries.region_in_list, rows, 0),
        region_elsewhere=_put(queries.region_elsewhere, rows, ""),
    )


def with_long_forms(
    kb: KnowledgeBase,
    tokens: Tokens,
    spans: Spans,
    queries: Queries,
    forms: Mapping[int, set[Form]] = SHORT_FORMS,
) -> Queries:
    short, _, texts = _fuller_names(tokens, spans, queries, forms)
    return replace(queries, long_form=_put(queries.long_form, short, texts))


def _put(values: Array, rows: Array, new: object) -> Array:
    changed = values.copy()
    changed[rows] = new
    return changed


def _fuller_names(
    tokens: Tokens, spans: Spans, queries: Queries, forms: Mapping[int, set[Form]]
) -> tuple[Array, Array, Array]:
    """The spans that are short for another, those others, and their names."""
    is_full = spans.leads & (spans.first < spans.last) & among(spans.type, np.array(list(forms)))
    is_short, is_full = _sharing_a_word(tokens, spans, queries, is_full)
    is_ordinary_word = (spans.first == spans.last) & has(tokens.traits[spans.first], Trait.PLAIN)
    by_short_form: dict[tuple[int, str], list[_ParsedSpan]] = defaultdict(list)
    for name in _parsed(tokens, spans, queries, is_full):
        for key, form in short_forms(name.parsed).items():
            if form in forms[name.type]:
                by_short_form[name.document, key].append(name)
    is_person = ((spans.type == PERSON) & (spans.is_typed | spans.has_honorific)).tolist()
    found = {}
    for name in _parsed(tokens, spans, queries, is_short & ~is_ordinary_word & (queries.long_form == "")):
        fuller = by_short_form.get((name.document, key_of(name.parsed.bare)), [])
        # The nearest before it, or else the first after it.
        at = bisect_right(fuller, name.start, key=attrgetter("start"))
        for full in [*fuller[max(at - _NEAREST_TRIED, 0) : at][::-1], *fuller[at : at + _NEAREST_TRIED]]:
            # A firm is not the man whose surname it bears. But a firm's first word often reads as a surname.
            is_other_type = (
                name.type in (ORGANISATION, PLACE) if full.parsed.type == "PER" else is_person[name.span]
            )
            if not is_other_type and not conflict(name.parsed, full.parsed):
                found[name.span] = full
                break
    short, full_span = np.fromiter(found, np.intp), np.array([each.span for each in found.values()], np.intp)
    # Another reading of that very name is not short for it.
    is_apart = (spans.start[short] < spans.start[full_span]) | (spans.start[short] >= spans.end[full_span])
    return short[is_apart], full_span[is_apart], strings(each.text for each in found.values())[is_apart]


def _sharing_a_word(tokens: Tokens, spans: Spans, queries: Queries, is_full: Array) -> tuple[Array, Array]:
    """Parsing is slow. These are the spans whose last word is in another full name of their document, and those."""
    inner, span = ranges(spans.first, spans.last + 1 - spans.first), owners(spans.last + 1 - spans.first)
    word = pack(tokens.document[inner], text_hashes(tokens.words.key)[tokens.word[inner]])
    is_telling = has(tokens.traits[inner], Trait.WORD) & ~has(tokens.traits[inner], Trait.LEGAL_FORM)
    last = (spans.last + 1 - spans.first).cumsum() - 1 - (spans.last - spans.first)
    np.maximum.at(last, span[is_telling], is_telling.nonzero()[0])
    words, word = np.unique(word, return_inverse=True)
    _, name = distinct(queries.text.tolist())
    in_full_names, _, _ = unique_pairs(word[is_full[span]], name[span[is_full[span]]])
    is_short = np.bincount(in_full_names, minlength=len(words))[word[last]] > is_full
    # A full name is not wanted for its own sake.
    as_last, _, _ = unique_pairs(word[last[is_short]], name[is_short])
    wanted_by = np.bincount(as_last, minlength=len(words))[word] - (
        (word == word[last][span]) & is_short[span]
    )
    return is_short, is_full & (np.bincount(span, wanted_by, len(spans)) > 0)


def _parsed(tokens: Tokens, spans: Spans, queries: Queries, chosen: Array) -> Iterator[_ParsedSpan]:
    rows = chosen.nonzero()[0]
    first, kind = spans.first[rows], spans.type[rows]
    # A small first word that only a sentence's start made capital is left out.
    has_opener = (tokens.position[first] == 0) & has(tokens.traits[first], Trait.STOP_WORD)
    has_opener &= (kind != PERSON) | (tokens.words.lists[tokens.word[first]] & GIVEN_NAME == 0)
    read_as = np.where(spans.has_honorific[rows], PERSON, kind)
    columns = (
        rows,
        tokens.document[first],
        spans.start[rows],
        kind,
        queries.text[rows],
        has_opener,
        read_as,
        queries.gender[rows],
    )
    for row, document, start, own_type, written, opens, as_type, gender in zip(
        *(each.tolist() for each in columns), strict=True
    ):
        text = (opens and written.partition(" ")[2]) or written
        parsed = parse(text, TYPES[as_type], tokens.lang)
        yield _ParsedSpan(
            row, document, start, own_type, text, parsed._replace(gender=Gender(gender)) if gender else parsed
        )
