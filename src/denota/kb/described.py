"""What a card or a list's entry says in words, and its term vectors, made on the spot and weighed as a KB's own are."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.support.arrays import owners
from denota.support.bags import Bags
from denota.text.normalize import fold
from denota.text.terms import terms_for, text_hash


def described_text(fields: Mapping[str, Any]) -> str:
    """Of a card, or of an entity file's row."""
    return "\n".join(filter(None, [fields.get("description"), *fields.get("contexts", ())]))


def described_words(fields: Mapping[str, Any]) -> frozenset[int]:
    """Folded and hashed."""
    return frozenset(map(text_hash, fold(described_text(fields)).split()))


def term_counts(stems: str, texts: Sequence[str]) -> Bags:
    ends = list(accumulate(len(text) + 1 for text in texts))
    sequence, positions = terms_for(stems, stems).around(" ".join(texts), ends)
    return Bags.counted(len(texts), owners(np.diff(positions, prepend=0)), sequence)


def description_vectors(kb: KnowledgeBase, descriptions: Sequence[str]) -> Bags:
    return kb.weights.vectors(term_counts(kb.stems, descriptions))
