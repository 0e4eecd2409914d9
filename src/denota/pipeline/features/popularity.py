"""How well known the candidate is, whatever the text."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.shapes import Candidates, Passage

FEATURES = {
    "pagerank": "its PageRank",
    "pagerank_rank": "its rank by PageRank",
    "links": "links to it",
    "links_share": "its share of the links to all the candidates",
    "named_in": "articles that name it",
    "named_in_share": "its share of the articles that name the candidates",
    "length": "length of its article",
    "length_rank": "its rank by length of article",
    "other_names": "its number of other names",
    "other_names_rank": "its rank by number of other names",
    "has_article": "it has an article or an entry",
    "from_list": "it comes from a list, with no link counts",
    "popularity_share": "its share of the candidates' popularity in your list",
    "popularity_gap": "how much more popular another candidate is in your list",
}


def compute(passage: Passage, candidates: Candidates) -> Table:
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
        "from_list": facts["from_list"],
        "popularity_share": popularity_share,
        "popularity_gap": candidates.gap(popularity_share),
    }


GROUP = FeatureGroup("popularity", "popularity", FEATURES, compute)
