"""PageRank in the graph of the passage's candidates and their neighbours."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup
from denota.pipeline.shapes import Candidates, Passage
from denota.support.arrays import Array
from denota.support.pagerank import pagerank

_NEIGHBOURS = 40
FEATURES = {
    "local_pagerank": "its PageRank among the text's candidates and their neighbours",
    "local_pagerank_rank": "its rank by that PageRank",
}


def compute(passage: Passage, candidates: Candidates) -> Table:
    entities, row = candidates.distinct
    out, into = (passage.kb.bags(name, entities, _NEIGHBOURS) for name in ("outlinks", "inlinks"))
    pairs = np.unique(
        np.concatenate(
            [entities[out.rows] << 32 | out.keys, into.keys.astype(np.int64) << 32 | entities[into.rows]]
        )
    )
    nodes, numbered = np.unique(
        np.concatenate([pairs >> 32, pairs & 0xFFFFFFFF, entities]), return_inverse=True
    )
    edges: Array = numbered[: 2 * len(pairs)].reshape(2, -1).T
    ranks = pagerank(lambda: [edges], len(nodes))[numbered[2 * len(pairs) :]][row]
    return {"local_pagerank": np.log(ranks), "local_pagerank_rank": candidates.rank(ranks)}


GROUP = FeatureGroup("graph", "coherence", FEATURES, compute, collective=True, one_at_a_time=True)
