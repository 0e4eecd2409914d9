"""TF-IDF cosines of the text with the candidate's article, its lead, and the words around links to it."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.shapes import Candidates, Passage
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
    kb, counts, vectors = passage.kb, passage.term_counts, passage.term_weights.unit()
    stretch, (window, own, adjacent) = candidates.stretch, passage.term_rows(candidates.query)
    # Every candidate shares the name's own words, so they are given the passage's weight and taken out of its cosine.
    names = vectors.take(passage.term_rows(np.arange(candidates.queries))[1])
    names = names.weighted(vectors.weights[names.shared(vectors, passage.stretch_of)[1]])
    lengths = np.maximum(names.norms()[candidates.query], 1e-9)

    table = {}
    for name in _BAGS:
        bags = candidates.bags(kb, name)
        empty, (shared, in_text) = bags.sizes() == 0, bags.shared(vectors, stretch)
        bags = bags.where(shared)  # Nothing else can be near the name either.
        whole = np.bincount(bags.rows, bags.weights * vectors.weights[in_text], len(candidates))
        of_name = bags.dot_each(names, candidates.query)
        table[f"{name}_passage"] = unless(empty, np.maximum(whole - of_name, 0))
        table[f"{name}_window"] = unless(empty, bags.dot_each(vectors, window))
        table[f"{name}_adjacent"] = unless(empty, bags.dot_each(vectors, adjacent))
        table[f"{name}_gap"] = candidates.gap(table[f"{name}_passage"])
        if name == "body":
            table["body_mention"] = unless(empty, of_name / lengths)
    best = np.fmax.reduce([table[f"{name}_passage"] for name in _BAGS])
    titles = candidates.bags(kb, "title")  # the only text that an outside entity has of its own
    shares, present = titles.weighted(titles.weights**2), counts.weighted(np.ones(len(counts.keys)))
    in_stretch, in_name, next_to = (shares.dot_each(present, rows) for rows in (stretch, own, adjacent))
    rarest = -group_max(names.rows, -kb.weights.once[names.keys].astype(float), candidates.queries)
    facts = candidates.facts
    return table | {
        "body_rank": candidates.rank(table["body_passage"]),
        "best_text": best,
        "best_text_share": candidates.share(best + 0.002),
        "name_in_article": np.sign(table["body_mention"]),
        "title_in_passage": in_stretch > 0.99,
        "title_rest_adjacent": ratio(next_to, 0.99 - in_name),
        "owns_word": unless(
            facts["from_list"],
            np.log((1.0 + facts["mentions"] + facts["links"]) / (1 + rarest[candidates.query])),
        ),
        "title_rest_in_passage": ratio(in_stretch - in_name, 0.99 - in_name),
    }


GROUP = FeatureGroup("text", "text", FEATURES, compute)
