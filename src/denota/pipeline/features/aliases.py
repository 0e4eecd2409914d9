"""Santos's name measures: the best value over the mention's expansions and all the candidate's names.

Folded and bare, `Georgia (country)` is as good as `Georgia`. With no link prior, only the names as written
tell them apart.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, product
from math import sqrt

import numpy as np
from rapidfuzz.distance import JaroWinkler, Levenshtein

from denota.kb.protocol import KnowledgeBase
from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup
from denota.pipeline.features.spelling import MEASURES, compare
from denota.pipeline.shapes import Candidates, Passage
from denota.support.arrays import Array
from denota.text.normalize import fold, without_qualifier

_ALIASES = 5
_CLOSE_EDITS = 2
_CLOSE_LIKENESS = 0.9
FEATURES = {
    **{f"best_{name}": f"{meaning}, at best over its names" for name, meaning in MEASURES.items()},
    "soft_jaccard": "share of words in common, allowing for misspelling",
    "soft_tf_idf": "weight of the words in common, allowing for misspelling",
    **{
        f"written_{name}": f"{meaning}, at best over its names as written"
        for name, meaning in MEASURES.items()
    },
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
    written_names = [_written_names(kb, entity) for entity in entities.tolist()]
    names = [
        {title, *(fold(without_qualifier(alias)) for alias in written[1 : 1 + _ALIASES])}
        for written, title in zip(written_names, kb.titles(entities), strict=True)
    ]
    written_mentions = [
        {query.text, *filter(None, (query.long_form, query.acronym))} for query in passage.queries
    ]
    mentions = [set(map(fold, written)) for written in written_mentions]
    words = list({word for forms in (*names, *mentions) for form in forms for word in form.split()})
    hashes = np.array([passage.terms[word] for word in words], np.uint32)
    idf = dict(zip(words, np.where(hashes == 0, 0.5, kb.weights.idf(hashes)).tolist(), strict=True))
    pairs = list(zip(candidates.query.tolist(), row.tolist(), strict=True))

    def with_soft(ones: Sequence[str], others: Sequence[str]) -> Table:
        return compare(ones, others) | {
            "soft_jaccard": np.array([*map(soft_jaccard, ones, others)]),
            "soft_tf_idf": np.array([*map(partial(soft_tf_idf, idf=idf), ones, others)]),
        }

    folded = _best(with_soft, ((mentions[query], names[entity]) for query, entity in pairs))
    as_written = _best(compare, ((written_mentions[query], written_names[entity]) for query, entity in pairs))
    return dict(zip(FEATURES, [*folded, *as_written], strict=True))


def _written_names(kb: KnowledgeBase, entity: int) -> list[str]:
    """Its title first. A page's is its id, for its card may lack the qualifier."""
    card, key = kb.card(entity), kb.id(entity)
    return [key if key.startswith(card["name"]) else card["name"], *card.get("aliases", [])]


def _best(
    measure: Callable[[Sequence[str], Sequence[str]], Table],
    rows: Iterable[tuple[Iterable[str], Iterable[str]]],
) -> list[Array]:
    """The highest of each measure, over each row's mentions and names."""
    pairs = [[*product(*row)] for row in rows]
    starts = np.cumsum([0, *map(len, pairs[:-1])])
    mentions, names = zip(*chain(*pairs), strict=True)
    return [np.maximum.reduceat(values, starts) for values in measure(mentions, names).values()]


GROUP = FeatureGroup("aliases", "names", FEATURES, compute, one_at_a_time=True)
