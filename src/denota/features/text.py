"""TF-IDF cosines of the text with the candidate's article, its lead, and the words around links to it."""

import numpy as np

from denota.arrays import Array, group_max, owners, ratio
from denota.features.evidence import Candidates, Group, Passage, unless
from denota.kb.columns import Bags
from denota.learn.scorers import Table
from denota.text.normalize import fold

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
    "title_in_passage": "the text has its whole name",
    "title_rest_in_passage": "share of its title's other words that the text has",
}


def title_vectors(passage: Passage, entities: Array) -> Bags:
    """The only text that an outside entity has of its own."""
    terms = passage.terms
    titles = [title.split() for title in passage.kb.qualified_titles(entities)]
    keys = np.array([terms[word] for words in titles for word in words], np.uint32)
    counts = Bags.counted(len(titles), owners(np.array([len(words) for words in titles])), keys)
    return counts.weighted(passage.kb.weights.idf(counts.keys)).unit()


def compute(passage: Passage, candidates: Candidates) -> Table:
    kb, counts = passage.kb, passage.term_counts
    entities, row = candidates.distinct
    window, own, adjacent = (1 + block * candidates.queries + candidates.query for block in range(3))
    vectors = kb.weights.tf_idf(counts).unit()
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
    folded = f" {fold(passage.text)} "
    titles = title_vectors(passage, entities)
    present = titles.weighted(titles.weights**2).dot(counts.weighted(np.ones(len(counts.keys))))
    own_terms = counts.where(is_own)
    rarest = -group_max(
        own_terms.rows - 1 - candidates.queries,
        -kb.weights.once[own_terms.keys].astype(float),
        candidates.queries,
    )
    facts = candidates.facts
    in_name = present[row, own]
    return table | {
        "body_rank": candidates.rank(table["body_passage"]),
        "best_text": best,
        "best_text_share": candidates.share(best + 0.002),
        "name_in_article": np.sign(table["body_mention"]),
        "title_in_passage": np.array([f" {title} " in folded for title in kb.titles(entities)])[row],
        "title_rest_adjacent": ratio(present[row, adjacent], 0.999 - in_name),
        "owns_word": unless(
            facts["listed"],
            np.log((1.0 + facts["mentions"] + facts["links"]) / (1 + rarest[candidates.query])),
        ),
        "title_rest_in_passage": ratio(present[row, 0] - in_name, 0.999 - in_name),
    }


GROUP = Group("text", "text", FEATURES, compute)
