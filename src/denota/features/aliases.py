"""Santos's name measures: the best value over the mention's expansions and all the candidate's names."""

from collections.abc import Mapping
from functools import lru_cache
from math import sqrt

import numpy as np
from rapidfuzz.distance import JaroWinkler, Levenshtein

from denota.features.group import Group
from denota.features.spelling import MEASURES, compare
from denota.link.shapes import Candidates, Passage
from denota.models.scorers import Table
from denota.text.normalize import fold, without_qualifier

_ALIASES = 5
_CLOSE_EDITS = 2
_CLOSE_LIKENESS = 0.9
FEATURES = {
    **{f"best_{name}": f"{meaning}, at best over its names" for name, meaning in MEASURES.items()},
    "soft_jaccard": "share of words in common, allowing for misspelling",
    "soft_tf_idf": "weight of the words in common, allowing for misspelling",
}


@lru_cache(4000)
def soft_jaccard(mention: str, name: str) -> float:
    """Each word pairs with at most one other."""
    unpaired, words = sorted(set(name.split())), sorted(set(mention.split()))
    total, shared = len(unpaired) + len(words), 0
    for word in words:
        edits, closest = min(
            ((Levenshtein.distance(word, other), other) for other in unpaired), default=(9, "")
        )
        if edits <= _CLOSE_EDITS:
            unpaired.remove(closest)
            shared += 1
    return shared / (total - shared or 1)


def soft_tf_idf(mention: str, name: str, idf: Mapping[str, float]) -> float:
    """Cohen, Ravikumar and Fienberg's measure, with each word counted once."""
    words, others = sorted(set(mention.split())), sorted(set(name.split()))
    total = 0.0
    for word in words if others else ():
        likeness, closest = max((JaroWinkler.similarity(word, other), other) for other in others)
        if likeness >= _CLOSE_LIKENESS:
            total += likeness * idf[word] * idf[closest]
    return total and total / sqrt(
        sum(idf[word] ** 2 for word in words) * sum(idf[word] ** 2 for word in others)
    )


def compute(passage: Passage, candidates: Candidates) -> Table:
    kb = passage.kb
    entities, row = candidates.distinct
    names = [
        {title, *(fold(without_qualifier(alias)) for alias in kb.card(entity).get("aliases", [])[:_ALIASES])}
        for entity, title in zip(entities.tolist(), kb.titles(entities), strict=True)
    ]
    mentions = [
        {query.folded, *map(fold, filter(None, (query.long_form, query.acronym)))}
        for query in passage.queries
    ]
    words = list({word for forms in (*names, *mentions) for form in forms for word in form.split()})
    hashes = np.array([passage.terms[word] for word in words], np.uint32)
    idf = dict(zip(words, np.where(hashes == 0, 0.5, kb.weights.idf(hashes)).tolist(), strict=True))
    measured = [
        [
            (*compare(mention, name), soft_jaccard(mention, name), soft_tf_idf(mention, name, idf))
            for mention in mentions[query]
            for name in names[entity]
        ]
        for query, entity in zip(candidates.query.tolist(), row.tolist(), strict=True)
    ]
    starts = np.cumsum([0, *map(len, measured[:-1])])
    best = np.maximum.reduceat(np.array([pair for pairs in measured for pair in pairs], np.float32), starts)
    return dict(zip(FEATURES, best.T, strict=True))


GROUP = Group("aliases", "names", FEATURES, compute)
