"""WebSAIL's eight cosines: two bags, against the text and the name's window, whole and by their top terms."""

from functools import partial

import numpy as np

from denota.kb.sketch import SKETCHED_BAGS, VECTOR_TERMS, WEIGHTINGS
from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    unless,
)
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import ratio

_BAGS = {"body": "its article", "context": "the words around links to it"}
_SCOPES = {"passage": "the text", "window": "the nearby words"}
_FORMS = {"sketch": "all words", "top": "top words"}


def compute(weighting: str, batch: Batch, candidates: Candidates) -> Table:
    kb, counts = batch.kb, batch.term_counts
    entities, row = candidates.distinct
    weigh = getattr(kb.weights, weighting)
    scopes = {"passage": np.zeros(len(row), np.int64), "window": 1 + candidates.query}
    text = counts.where(counts.rows <= len(batch.queries))
    whole = text.weighted(text.weights * weigh(text.keys)).unit()
    top = kb.weights.tf_idf(text).top(VECTOR_TERMS)
    top = top.weighted(top.weights / kb.weights.idf(top.keys) * weigh(top.keys)).unit()
    terms, column = np.unique(whole.keys, return_inverse=True)
    dense = np.zeros((len(batch.queries) + 1, len(terms)))
    dense[whole.rows, column] = whole.weights * weigh(whole.keys)

    table, indexed = {}, kb.index_rows(entities)
    for bag in SKETCHED_BAGS:
        estimated, norms = (
            kb.indexes.sketches.counts(bag, indexed, terms)[row],
            kb.indexes.sketches.norms(bag, indexed, weighting)[row],
        )
        stored = kb.bags(bag, entities)
        stored = stored.weighted(stored.weights / kb.weights.idf(stored.keys) * weigh(stored.keys)).unit()
        cosines = stored.dot(top)
        for scope, rows in scopes.items():
            # A sketch only ever overcounts, which could take a cosine past 1.
            sketched = np.minimum(ratio((estimated * dense[rows]).sum(axis=1), norms), 1)
            table[f"{bag}_{scope}_sketch_{weighting}"] = sketched
            table[f"{bag}_{scope}_top_{weighting}"] = unless((stored.sizes() == 0)[row], cosines[row, rows])
    return table


GROUPS = [
    FeatureGroup(
        f"sketches by {weighting}",
        "sketches",
        {
            ground: {
                f"{bag}_{scope}_{form}_{weighting}": Feature(
                    f"likeness of {_SCOPES[scope]} to {_BAGS[bag]}, by {_FORMS[form]}"
                )
                for scope in _SCOPES
                for form in _FORMS
            }
            for bag, ground in (("body", Ground.SHARED_WORDS), ("context", Ground.WORDS_AROUND_LINKS))
        },
        partial(compute, weighting),
        index="sketches",
    )
    for weighting in WEIGHTINGS
]
