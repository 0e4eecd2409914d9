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
    stretch, (window, own, adjacent) = (
        passage.stretch_of[candidates.query],
        passage.term_rows(candidates.query),
    )
    vectors = passage.term_weights.unit()
    # Every candidate shares the name's own words, so they are given the passage's weight and taken out of its cosine.
    block, query = np.divmod(vectors.rows - len(passage.stretches), candidates.queries)
    is_own, query = block == 1, query[block == 1]
    in_stretch = (vectors.rows << 32 | vectors.keys).searchsorted(
        passage.stretch_of[query] << 32 | vectors.keys[is_own]
    )
    as_in_passage = vectors.weights.copy()
    as_in_passage[is_own] = vectors.weights[in_stretch]
    text = vectors.weighted(as_in_passage)

    table = {}
    for name in _BAGS:
        bags = kb.bags(name, entities)
        empty = (bags.sizes() == 0)[row]
        cosines = bags.dot(text)
        table[f"{name}_passage"] = unless(empty, np.maximum(cosines[row, stretch] - cosines[row, own], 0))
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
    rarest = -group_max(query, -kb.weights.once[counts.keys[is_own]].astype(float), candidates.queries)
    facts = candidates.facts
    in_name = present[row, own]
    return table | {
        "body_rank": candidates.rank(table["body_passage"]),
        "best_text": best,
        "best_text_share": candidates.share(best + 0.002),
        "name_in_article": np.sign(table["body_mention"]),
        "title_in_passage": present[row, stretch] > 0.99,
        "title_rest_adjacent": ratio(present[row, adjacent], 0.99 - in_name),
        "owns_word": unless(
            facts["from_list"],
            np.log((1.0 + facts["mentions"] + facts["links"]) / (1 + rarest[candidates.query])),
        ),
        "title_rest_in_passage": ratio(present[row, stretch] - in_name, 0.99 - in_name),
    }


GROUP = Group("text", "text", FEATURES, compute)
