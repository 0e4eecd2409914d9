"""Find each query's candidates."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import OSA

from denota.kb.minhash import signature
from denota.kb.ngrams import ngram_vectors
from denota.kb.schema import ENTITY, EXTERNAL, FULL_NAME, KINDS, LINKS, NO_POSTINGS, WHOLE_NAME
from denota.kb.store import KnowledgeBase
from denota.link.constraints import ruled_out
from denota.link.settings import Settings
from denota.link.shapes import Candidates, Lookup, Passage, Query
from denota.link.variants import Variants, variants
from denota.recognize.crf import shipped_crf
from denota.support.arrays import Array, owners
from denota.text.normalize import name_key

# With no link counts to order them, any of a name's many namesakes may be the one.
_LISTED_CANDIDATES = 100
_MISSPELT_LIKENESS = 0.8
_MISSPELT_KEYS = 3
_SHORTEST_MISSPELT = 5
_NEAREST_NAMES = 50
_FAR_FETCHED = 10
_WELL_LINKED = 3


def retrieve(passage: Passage, settings: Settings) -> Candidates:
    limit = settings.anchors if passage.kb.manifest.counts["links"] else _LISTED_CANDIDATES
    cells, found = [0], [NO_POSTINGS]
    similar = NO_POSTINGS
    if settings.similar_texts:
        nearest = passage.kb.similar_texts.nearest(signature(passage.text))
        similar = passage.kb.postings_of(nearest)[: settings.similar_texts]
    for number, query in enumerate(passage.queries):
        for source, postings in (*_look_up(query, passage, settings), (Lookup.SIMILAR_TEXT, similar)):
            if len(postings):
                cells.append(number * len(Lookup) + source)
                found.append(postings)
    lengths = np.array([len(postings) for postings in found])
    postings, cell = np.concatenate(found), np.array(cells).repeat(lengths)
    shape = len(passage.queries), len(Lookup)
    total_links, total_external = [
        np.bincount(cell, postings[:, column], shape[0] * shape[1]).reshape(shape)
        for column in (LINKS, EXTERNAL)
    ]

    place = np.arange(len(cell)) - (lengths.cumsum() - lengths)[owners(lengths)]
    kept = place < limit
    if settings.implied_names:
        # Where links already say what a name means, only the best known of its far-fetched meanings compete.
        kept &= _is_known_as(postings) | (place < _FAR_FETCHED) | (total_links.ravel()[cell] < _WELL_LINKED)
    else:
        kept &= _is_known_as(postings) | (cell % len(Lookup) >= Lookup.NGRAMS)
    postings, (query, source) = postings[kept], np.divmod(cell[kept], len(Lookup))
    pairs, row = np.unique(query << 32 | postings[:, ENTITY], return_inverse=True)
    links, kinds, external, hits = np.zeros((4, len(pairs), len(Lookup)), np.int64)
    np.add.at(links, (row, source), postings[:, LINKS].astype(np.int64))
    np.add.at(external, (row, source), postings[:, EXTERNAL].astype(np.int64))
    np.bitwise_or.at(kinds, (row, source), postings[:, KINDS].astype(np.int64))
    hits[row, source] = 1
    entity = pairs & 0xFFFFFFFF
    facts = passage.kb.facts(entity)
    candidates = Candidates(
        shape[0],
        pairs >> 32,
        entity,
        facts,
        hits > 0,
        links,
        kinds,
        external,
        total_links,
        total_external,
        np.zeros(len(pairs)),
    )
    out = ruled_out(passage, candidates)
    return candidates.where(~out) if out.any() else candidates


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
    if query.qualifier:
        spelt_out = kb.titles(kb.named(name_key(query.qualifier))[:2, ENTITY])
        for region in dict.fromkeys(map(name_key, [query.qualifier, *spelt_out])):
            yield Lookup.QUALIFIED, kb.named(query.key + region)
    same, shorter = variants(query.text, passage.lang) if settings.implied_names else Variants((), ())
    for source, keys in (
        (Lookup.VARIANT, same),
        (Lookup.SHORTER, () if well_known and direct[0, LINKS] else shorter),
    ):
        for key in keys:
            postings = kb.named(key)
            if len(postings) and (len(direct) or source == Lookup.SHORTER):
                postings = postings[_is_known_as(postings)]
            yield source, postings
    if settings.ngrams == "when weak" and not well_known and _has_strange_word(query, passage):
        for key in misspellings(query.key, kb):
            yield Lookup.NGRAMS, kb.named(key)[:3]
    if settings.ngrams == "always":
        for key in nearest_by_ngrams(name_key(query.long_form or query.text), kb):
            postings = kb.named(key)
            yield Lookup.NGRAMS, postings[postings[:, KINDS] & FULL_NAME > 0][:3]


def _is_known_as(postings: Array) -> Array:
    known: Array = (postings[:, LINKS] | postings[:, EXTERNAL] | postings[:, KINDS] & WHOLE_NAME) > 0
    return known


def _has_strange_word(query: Query, passage: Passage) -> bool:
    """Jane Armstrong is no misspelling of Lance Armstrong."""
    lexicon = shipped_crf(passage.lang.code).features.lexicon
    return not all(
        lexicon.word(word).capitals or lexicon.lists(name_key(word)) for word in query.text.split()
    )


def misspellings(key: str, kb: KnowledgeBase) -> list[str]:
    if len(key) < _SHORTEST_MISSPELT:
        return []
    near = kb.keys_near(key, count=6, slack=1 if len(key) < 12 else 2)
    scored = sorted((-OSA.normalized_similarity(key, other), other) for other in near if other != key)
    return [other for score, other in scored[:_MISSPELT_KEYS] if -score >= _MISSPELT_LIKENESS]


def nearest_by_ngrams(key: str, kb: KnowledgeBase) -> list[str]:
    """By the cosine of character 1- to 4-grams, among the keys that share most trigrams."""
    near = kb.keys_near(key, count=2 * _NEAREST_NAMES, slack=6)
    cosines = ngram_vectors(near).dot(ngram_vectors([key]))[:, 0]
    return [near[at] for at in (-cosines).argsort(kind="stable")[:_NEAREST_NAMES]]
