"""Give the NILs of linked documents their clusters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from denota.documents import LinkedDocument
from denota.pipeline.mentions import Unclustered
from denota.resolve.cluster.clusterer import Clusterer
from denota.support.garbage import collected_afterwards


@collected_afterwards()
def cluster_all(linked: Sequence[Unclustered], method: str) -> list[LinkedDocument]:
    clusterer = Clusterer(method)
    tickets = [clusterer.add(unknowns, document.lang) for document, unknowns in linked]
    clusters = clusterer.clusters()
    return [
        with_clusters(each, [clusters[t] for t in own])
        for (each, _), own in zip(linked, tickets, strict=True)
    ]


def with_clusters(document: LinkedDocument, clusters: Iterable[str]) -> LinkedDocument:
    following = iter(clusters)
    mentions = [
        replace(each, cluster=next(following)) if each.entity is None else each for each in document.mentions
    ]
    return replace(document, mentions=tuple(mentions))
