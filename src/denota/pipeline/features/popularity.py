"""How well known the candidate is, whatever the text."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    as_count,
    as_rank,
    flag,
    rising,
    unless,
)
from denota.pipeline.tables import Batch, Candidates

FEATURES = {
    Ground.FAME: {
        "pagerank": Feature("its PageRank"),
        "pagerank_rank": Feature("its rank by PageRank", as_rank),
        "links": Feature("links to it", as_count),
        "links_share": rising("its share of the links to the candidates"),
        "named_in": Feature("articles that name it", as_count),
        "named_in_share": rising("its share of the articles that name the candidates"),
        "length": Feature("length of its article", as_count),
        "length_rank": Feature("its rank by length of article", as_rank),
        "other_names": Feature("its number of other names", as_count),
        "other_names_rank": Feature("its rank by number of other names", as_rank),
    },
    Ground.POPULARITY: {
        "popularity_share": rising("its share of the candidates' popularity in your list"),
        "popularity_gap": rising("how much more popular another candidate is in your list"),
    },
    Ground.NONE: {
        "has_article": flag("it has an article or an entry"),
    },
}


def compute(batch: Batch, candidates: Candidates) -> Table:
    facts = candidates.facts
    pagerank, links, named_in = (
        unless(facts["from_list"], facts[name]) for name in ("pagerank", "links", "mentions")
    )
    length = unless(facts["from_list"] | (facts["length"] == 0), facts["length"])
    names = facts["names"].astype(np.float64)
    popularity_share = candidates.share(facts["popularity"].astype(np.float64))  # A share has no unit.
    return {
        "pagerank": np.log(pagerank),
        "pagerank_rank": candidates.rank(pagerank),
        "links": np.log1p(links),
        "links_share": candidates.share(links + 0.5),
        "named_in": np.log1p(named_in),
        "named_in_share": candidates.share(named_in + 0.5),
        "length": np.log1p(length),
        "length_rank": candidates.rank(length),
        "other_names": np.log1p(names),
        "other_names_rank": candidates.rank(names),
        "has_article": ~facts["outside"] | (facts["length"] > 0) | facts["from_list"],
        "popularity_share": popularity_share,
        "popularity_gap": candidates.gap(popularity_share),
    }


GROUP = FeatureGroup("popularity", "popularity", FEATURES, compute)
