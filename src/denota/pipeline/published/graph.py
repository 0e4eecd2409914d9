"""PageRank in the graph of the text's candidates and their neighbours."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    as_rank,
)
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array
from denota.support.packing import unique_pairs
from denota.support.pagerank import pagerank

_NEIGHBOURS = 40
FEATURES = {
    Ground.LINKS_IN: {
        "local_pagerank": Feature("its PageRank among the text's candidates and their neighbours"),
        "local_pagerank_rank": Feature("its rank by that PageRank", as_rank),
    },
}


def compute(batch: Batch, candidates: Candidates) -> Table:
    entities, row = candidates.distinct
    out, into = (batch.kb.bags(name, entities, _NEIGHBOURS) for name in ("outlinks", "inlinks"))
    sources, targets, _ = unique_pairs(
        np.append(entities[out.rows], into.keys), np.append(out.keys, entities[into.rows])
    )
    nodes, numbered = np.unique(np.concatenate([sources, targets, entities]), return_inverse=True)
    edges: Array = numbered[: 2 * len(sources)].reshape(2, -1).T
    ranks = pagerank(lambda: [edges], len(nodes))[numbered[2 * len(sources) :]][row]
    return {"local_pagerank": np.log(ranks), "local_pagerank_rank": candidates.rank(ranks)}


GROUP = FeatureGroup("graph", "coherence", FEATURES, compute)
