"""What a card or a list's entry says in words, and its term vectors, made on the spot and weighed as a KB's own are."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from denota.kb.hashed import has_hashed, term_sequence, word_hashes
from denota.kb.protocol import KnowledgeBase
from denota.support.arrays import owners
from denota.support.bags import Bags
from denota.text.terms import terms_for


def described_text(fields: Mapping[str, Any]) -> str:
    """Of a card, or of an entity file's row. Some of its lines may be hashed."""
    return "\n".join(filter(None, [fields.get("description"), *fields.get("contexts", ())]))


def described_words(fields: Mapping[str, Any]) -> frozenset[int]:
    """Folded and hashed."""
    return word_hashes(described_text(fields))


def term_counts(stems: str, texts: Sequence[str]) -> Bags:
    ends = list(accumulate(len(text) + 1 for text in texts))
    sequence, positions = terms_for(stems, stems).around(" ".join(texts), ends)
    return Bags.counted(len(texts), owners(np.diff(positions, prepend=0)), sequence)


def description_vectors(kb: KnowledgeBase, descriptions: Sequence[str]) -> Bags:
    if has_hashed("\n".join(descriptions)):
        return kb.weights.vectors(Bags.of([term_sequence(kb.stems, each) for each in descriptions]))
    return kb.weights.vectors(term_counts(kb.stems, descriptions))
