"""TF-IDF cosines of the text with the candidate's article, its lead, and the words around links to it."""

import numpy as np

from denota.features.group import Group, unless
from denota.link.shapes import Candidates, Passage
from denota.models.scorers import Table
from denota.support.arrays import group_max, ratio

_BAGS = {"body": "its article", "lead": "the start of its article", "context": "the words around links to it"}
FEATURES = {
    **{f"{bag}_passage": f"likeness of the text to {meaning}" for bag, meaning in _BAGS.items()},
    **{f"{bag}_window": f"likeness of the nearby words to {meaning}" for bag, meaning in _BAGS.items()},
    **{
        f"{bag}_gap": f"how much better another candidate's text fits than {meaning}"
        for bag, meaning in _BAGS.items()
    },
    **{
        f"{bag}_adjacent": f"likeness of the words next to the name to {meaning}"
        for bag, meaning in _BAGS.items()
    },
    "title_rest_adjacent": "share of its title's other words that stand next to the name",
    "owns_word": "share of the articles with the name's rarest word that name it or link to it",
    "body_mention": "weight of the name in its article",
    "body_rank": "its rank by likeness of text",
    "best_text": "likeness of the text to anything written of it",
    "best_text_share": "its share of the candidates' likeness to the text",
    "name_in_article": "its article has the name",
    "title_in_passage": "the text has all the words of its title",
    "title_rest_in_passage": "share of its title's other words that the text has",
}


def compute(passage: Passage, candidates: Candidates) -> Table:
    kb, counts = passage.kb, passage.term_counts
    entities, row = candidates.distinct
    window, own, adjacent = (1 + block * candidates.queries + candidates.query for block in range(3))
    vectors = passage.term_weights.unit()
    # Every candidate shares the name's own words, so they are given the passage's weight and taken out of its cosine.
    whole, is_own = vectors.rows == 0, (vectors.rows - 1) // candidates.queries == 1
    as_in_passage = vectors.weights.copy()
    as_in_passage[is_own] = vectors.weights[whole][vectors.keys[whole].searchsorted(vectors.keys[is_own])]
    text = vectors.weighted(as_in_passage)

    table = {}
    for name in _BAGS:
        bags = kb.bags(name, entities)
        empty = (bags.sizes() == 0)[row]
        cosines = bags.dot(text)
        table[f"{name}_passage"] = unless(empty, np.maximum(cosines[row, 0] - cosines[row, own], 0))
        table[f"{name}_window"] = unless(empty, cosines[row, window])
        table[f"{name}_adjacent"] = unless(empty, cosines[row, adjacent])
        table[f"{name}_gap"] = candidates.gap(table[f"{name}_passage"])
        if name == "body":
            table["body_mention"] = unless(empty, cosines[row, own] / np.maximum(text.norms()[own], 1e-9))
    best = np.fmax.reduce([table[f"{name}_passage"] for name in _BAGS])
    titles = kb.bags("title", entities)  # the only text that an outside entity has of its own
    present = titles.weighted(titles.weights.astype(np.float64) ** 2).dot(
        counts.weighted(np.ones(len(counts.keys)))
    )
    own_terms = counts.where(is_own)
    rarest = -group_max(
        own_terms.rows - 1 - candidates.queries,
        -kb.weights.once[own_terms.keys].astype(float),
        candidates.queries,
    )
    facts = candidates.facts
    in_name = present[row, own]
    in_passage = present[:, 0] > 0.99
    return table | {
        "body_rank": candidates.rank(table["body_passage"]),
        "best_text": best,
        "best_text_share": candidates.share(best + 0.002),
        "name_in_article": np.sign(table["body_mention"]),
        "title_in_passage": in_passage[row],
        "title_rest_adjacent": ratio(present[row, adjacent], 0.99 - in_name),
        "owns_word": unless(
            facts["from_list"],
            np.log((1.0 + facts["mentions"] + facts["links"]) / (1 + rarest[candidates.query])),
        ),
        "title_rest_in_passage": ratio(present[row, 0] - in_name, 0.99 - in_name),
    }


GROUP = Group("text", "text", FEATURES, compute)
