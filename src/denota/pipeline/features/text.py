"""TF-IDF cosines of the text with the candidate's article, its lead, and the words around links to it."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    as_rank,
    flag,
    rising,
    unless,
)
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import group_max, ratio

FEATURES = {
    Ground.SHARED_WORDS: {
        "body_passage": rising("likeness of the text to its article"),
        "body_window": rising("likeness of the nearby words to its article"),
        "body_adjacent": rising("likeness of the words next to the name to its article"),
        "body_gap": rising("how much better another candidate's article fits the text"),
        "body_rank": Feature("its rank by likeness of text", as_rank),
        "body_mention": Feature("weight of the name in its article"),
        "lead_passage": rising("likeness of the text to the start of its article"),
        "best_text": rising("likeness of the text to anything written of it"),
        "best_text_share": rising("its share of the candidates' likeness to the text"),
        "name_in_article": flag("its article has the name"),
    },
    Ground.WORDS_AROUND_LINKS: {
        "context_passage": rising("likeness of the text to the words around links to it"),
        "context_window": rising("likeness of the nearby words to the words around links to it"),
        "context_adjacent": rising("likeness of the words next to the name to the words around links to it"),
        "context_gap": rising("how much better the words around links to another candidate fit the text"),
    },
    Ground.REST_OF_TITLE: {
        "title_in_passage": flag("the text has all the words of its title"),
        "title_rest_in_passage": rising("share of its title's other words that the text has"),
        "title_rest_adjacent": rising("share of its title's other words that stand next to the name"),
    },
    Ground.FAME: {
        "owns_word": rising("share of the articles with the name's rarest word that name it or link to it"),
    },
}
_BAGS = ("body", "lead", "context")


def compute(batch: Batch, candidates: Candidates) -> Table:
    kb, counts, vectors = batch.kb, batch.term_counts, batch.term_weights.unit()
    section, (window, own, adjacent) = candidates.section, batch.term_rows(candidates.query)
    # Every candidate shares the name's own words, so they are given the section's weight and taken out of its cosine.
    names = vectors.take(batch.term_rows(np.arange(len(batch.queries)))[1])
    names = names.weighted(vectors.weights[names.shared(vectors, batch.queries.section)[1]])
    lengths = np.maximum(names.norms()[candidates.query], 1e-9)

    table = {}
    for name in _BAGS:
        bags = candidates.bags(kb, name)
        empty, (shared, in_text) = bags.sizes() == 0, bags.shared(vectors, section)
        bags = bags.where(shared)  # Nothing else can be near the name either.
        whole = np.bincount(bags.rows, bags.weights * vectors.weights[in_text], len(candidates))
        of_name = bags.dot_each(names, candidates.query)
        table[f"{name}_passage"] = unless(empty, np.maximum(whole - of_name, 0))
        if name != "lead":
            table[f"{name}_window"] = unless(empty, bags.dot_each(vectors, window))
            table[f"{name}_adjacent"] = unless(empty, bags.dot_each(vectors, adjacent))
            table[f"{name}_gap"] = candidates.gap(table[f"{name}_passage"])
        if name == "body":
            table["body_mention"] = unless(empty, of_name / lengths)
    best = np.fmax.reduce([table[f"{name}_passage"] for name in _BAGS])
    titles = candidates.bags(kb, "title")  # the only text that an outside entity has of its own
    shares, present = titles.weighted(titles.weights**2), counts.weighted(np.ones(len(counts.keys)))
    in_section, in_name, next_to = (shares.dot_each(present, rows) for rows in (section, own, adjacent))
    rarest = -group_max(names.rows, -kb.weights.once[names.keys].astype(float), len(batch.queries))
    facts = candidates.facts
    return table | {
        "body_rank": candidates.rank(table["body_passage"]),
        "best_text": best,
        "best_text_share": candidates.share(best + 0.002),
        "name_in_article": np.sign(table["body_mention"]),
        "title_in_passage": in_section > 0.99,
        "title_rest_adjacent": ratio(next_to, 0.99 - in_name),
        "owns_word": unless(
            facts["from_list"],
            np.log((1.0 + facts["mentions"] + facts["links"]) / (1 + rarest[candidates.query])),
        ),
        "title_rest_in_passage": ratio(in_section - in_name, 0.99 - in_name),
    }


GROUP = FeatureGroup("text", "text", FEATURES, compute)
