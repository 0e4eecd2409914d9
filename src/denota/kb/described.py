"""Term vectors of short descriptions, made on the spot and weighed as a KB's own texts are."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from denota.kb.store import KnowledgeBase
from denota.support.arrays import Array, owners
from denota.support.bags import Bags
from denota.text.terms import Terms, terms_for


def term_counts(terms: Terms, texts: Sequence[str]) -> Bags:
    ends = list(accumulate(len(text) + 1 for text in texts))
    sequence, positions = terms.around(" ".join(texts), ends)
    return Bags.counted(len(texts), owners(np.diff(positions, prepend=0)), sequence)


def description_vectors(kb: KnowledgeBase, descriptions: Sequence[str], limit: int | None) -> Bags:
    terms = terms_for(kb.lang or "en", kb.lang or "en")
    vectors = kb.weights.vectors(term_counts(terms, descriptions))
    return vectors.top(limit) if limit else vectors


def interleaved(count: int, *parts: tuple[Array, Bags]) -> Bags:
    """Each part's vectors, put at the rows that its mask marks."""
    rows = np.concatenate([mask.nonzero()[0][bags.rows] for mask, bags in parts])
    keys = np.concatenate([bags.keys for _, bags in parts])
    weights = np.concatenate([bags.weights for _, bags in parts])
    return Bags(count, rows, keys, weights).where(rows.argsort(kind="stable"))
