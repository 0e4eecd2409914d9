"""Santos's name measures: the best value over the mention's expansions and all the candidate's names.

Folded and bare, `Georgia (country)` is as good as `Georgia`. With no link prior, only the names as written
tell them apart.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, product
from math import sqrt
from operator import contains, eq

import numpy as np
from rapidfuzz.distance import JaroWinkler, Levenshtein

from denota.kb.protocol import KnowledgeBase
from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
)
from denota.pipeline.features.spelling import compare as compare_spelling
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array
from denota.text.normalize import fold, without_qualifier

_ALIASES = 5
_CLOSE_EDITS = 2
_CLOSE_LIKENESS = 0.9
MEASURES = {
    "equal": "the names are equal",
    "contains": "one name contains the other",
    "starts_name": "the mention starts its name",
    "ends_name": "the mention ends its name",
    "starts_mention": "its name starts the mention",
    "ends_mention": "its name ends the mention",
    "shared_words": "words that the names share",
    "jaccard": "share of words that the names have in common",
    "levenshtein": "likeness of spelling",
    "jaro_winkler": "likeness of spelling, by Jaro-Winkler",
}
FEATURES = {
    Ground.SPELLING: {
        **{
            f"best_{name}": Feature(f"{meaning}, at best over its names")
            for name, meaning in MEASURES.items()
        },
        "soft_jaccard": Feature("share of words in common, allowing for misspelling"),
        "soft_tf_idf": Feature("weight of the words in common, allowing for misspelling"),
        **{
            f"written_{name}": Feature(f"{meaning}, at best over its names as written")
            for name, meaning in MEASURES.items()
        },
    },
}


def compare(mentions: Sequence[str], names: Sequence[str]) -> dict[str, Array]:
    """`MEASURES`, for each pair of names."""

    def each(measure: Callable[[str, str], bool], first: Sequence[str], second: Sequence[str]) -> Array:
        return np.fromiter(map(measure, first, second), bool, len(first))

    return {
        "equal": each(eq, mentions, names),
        "contains": each(contains, mentions, names) | each(contains, names, mentions),
        "starts_name": each(str.startswith, names, mentions),
        "ends_name": each(str.endswith, names, mentions),
        "starts_mention": each(str.startswith, mentions, names),
        "ends_mention": each(str.endswith, mentions, names),
        **compare_spelling(mentions, names),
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


def compute(batch: Batch, candidates: Candidates) -> Table:
    kb = batch.kb
    entities, row = candidates.distinct
    written_names = [_written_names(kb, entity) for entity in entities.tolist()]
    names = [
        {title, *(fold(without_qualifier(alias)) for alias in written[1 : 1 + _ALIASES])}
        for written, title in zip(written_names, kb.titles(entities), strict=True)
    ]
    queries = batch.queries
    written_mentions = [
        set(filter(None, each)) for each in zip(queries.text, queries.long_form, queries.acronym, strict=True)
    ]
    mentions = [set(map(fold, written)) for written in written_mentions]
    words = list({word for forms in (*names, *mentions) for form in forms for word in form.split()})
    hashes = np.array([batch.terms[word] for word in words], np.uint32)
    idf = dict(zip(words, np.where(hashes == 0, 0.5, kb.weights.idf(hashes)).tolist(), strict=True))
    pairs = list(zip(candidates.query.tolist(), row.tolist(), strict=True))

    def with_soft(ones: Sequence[str], others: Sequence[str]) -> Table:
        return compare(ones, others) | {
            "soft_jaccard": np.array([*map(soft_jaccard, ones, others)]),
            "soft_tf_idf": np.array([*map(partial(soft_tf_idf, idf=idf), ones, others)]),
        }

    folded = _best(with_soft, ((mentions[query], names[entity]) for query, entity in pairs))
    as_written = _best(compare, ((written_mentions[query], written_names[entity]) for query, entity in pairs))
    return dict(zip(GROUP.features, [*folded, *as_written], strict=True))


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


GROUP = FeatureGroup("aliases", "names", FEATURES, compute)
