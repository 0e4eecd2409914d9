"""Term vectors of short descriptions, made on the spot and weighed as a KB's own texts are."""

from collections.abc import Sequence

import numpy as np

from denota.arrays import Array
from denota.kb.columns import Bags
from denota.kb.store import KnowledgeBase
from denota.text.terms import terms_for


def description_vectors(kb: KnowledgeBase, descriptions: Sequence[str], limit: int | None) -> Bags:
    terms = terms_for(kb.lang or "en", kb.lang or "en")
    vectors = kb.weights.vectors(Bags.of([terms.of(description) for description in descriptions]))
    return vectors.top(limit) if limit else vectors


def interleaved(count: int, *parts: tuple[Array, Bags]) -> Bags:
    """Each part's vectors, put at the rows that its mask marks."""
    rows = np.concatenate([mask.nonzero()[0][bags.rows] for mask, bags in parts])
    keys = np.concatenate([bags.keys for _, bags in parts])
    weights = np.concatenate([bags.weights for _, bags in parts])
    return Bags(count, rows, keys, weights).where(rows.argsort(kind="stable"))
