"""How well known the candidate is, whatever the text."""

import numpy as np

from denota.features.group import Group, unless
from denota.link.shapes import Candidates, Passage
from denota.models.scorers import Table

FEATURES = {
    "pagerank": "its PageRank",
    "pagerank_rank": "its rank by PageRank",
    "links": "links to it",
    "links_share": "its share of the links to all the candidates",
    "fame": "articles that name it",
    "fame_share": "its share of the articles that name the candidates",
    "length": "length of its article",
    "length_rank": "its rank by length of article",
    "other_names": "its number of other names",
    "other_names_rank": "its rank by number of other names",
    "has_article": "it has an article or an entry",
    "from_list": "it comes from a list, with no link counts",
}


def compute(passage: Passage, candidates: Candidates) -> Table:
    facts = candidates.facts
    pagerank, links, fame = (
        unless(facts["listed"], facts[name]) for name in ("pagerank", "links", "mentions")
    )
    length = unless(facts["listed"] | (facts["length"] == 0), facts["length"])
    names = facts["names"].astype(np.float64)
    return {
        "pagerank": np.log(pagerank),
        "pagerank_rank": candidates.rank(pagerank),
        "links": np.log1p(links),
        "links_share": candidates.share(links + 0.5),
        "fame": np.log1p(fame),
        "fame_share": candidates.share(fame + 0.5),
        "length": np.log1p(length),
        "length_rank": candidates.rank(length),
        "other_names": np.log1p(names),
        "other_names_rank": candidates.rank(names),
        "has_article": ~facts["outside"] | (facts["length"] > 0) | facts["listed"],
        "from_list": facts["listed"],
    }


GROUP = Group("popularity", "popularity", FEATURES, compute)
