"""Learn from the pairs that the clusterer itself brings up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from denota.models.scorers import Table, matrix, sigmoid
from denota.names.variants import Form
from denota.resolve.cluster.clusterer import Clusterer
from denota.resolve.cluster.evidence import Pair, evidence
from denota.resolve.cluster.model import MergeModel
from denota.support.arrays import Array
from denota.text.normalize import name_key
from denota.train.clustering.newsroom import Labelled
from denota.train.data import Packed
from denota.train.trees import fit_forest

_RISING = frozenset(
    {
        *(
            "types_agree",
            "likeness",
            "same_outside",
            "fame",
            "other_documents",
            "other_in_full",
            "other_share",
            "other_to_name",
        ),
        *("shared_terms", "terms_overlap", "shared_weighty_terms", "shared_company", "company_overlap"),
    }
)


@dataclass(frozen=True)
class Collection:
    lang: str
    documents: list[Labelled]


def fit(collections: Sequence[Collection]) -> MergeModel:
    """A model judges the groups that it made. So a first learns among true groups, and the last among the first's."""
    return _fitted(collections, _fitted(collections[::4], None))


def _fitted(collections: Sequence[Collection], judge: MergeModel | None) -> MergeModel:
    judged = [each for collection in collections for each in judged_in(collection, judge)]
    features = tuple(judged[0][0])
    rows = np.concatenate([matrix(table, features) for table, _ in judged])
    labels = np.concatenate([labels for _, labels in judged])
    table = dict(zip(features, rows.T, strict=True))
    # A large group's choice is one row, and each mention that joins it another.
    weights = np.sqrt(table["documents"] / np.where(table["form"] == Form.SAME, table["other_documents"], 1))
    known = ~np.isnan(labels)
    return MergeModel(
        fit_forest(
            features,
            rows[known],
            labels[known],
            weights[known],
            trees=200,
            rising=_RISING,
            min_data_in_leaf=150,
        )
    )


def judged_in(collection: Collection, model: MergeModel | None) -> list[tuple[Table, Array]]:
    """Features and labels. With no model, the labels decide."""
    entities: dict[int, str] = {}
    judged: list[tuple[Table, Array]] = []

    def judge(pairs: Sequence[Pair]) -> Sequence[float]:
        table = Packed(evidence(pairs))
        labels = np.array(
            [_label(entities[one.number], entities[other.number], form) for one, other, form, _ in pairs]
        )
        judged.append((table, labels))
        return list((sigmoid(model.forest.score(table)) if model else np.nan_to_num(labels, nan=1)).tolist())

    clusterer = Clusterer(judge=judge)
    for document in collection.documents:
        tickets = clusterer.add([unknown for _, unknown in document], collection.lang)
        for ticket, (entity, _) in zip(tickets, document, strict=True):
            entities.setdefault(ticket, entity)
    clusterer.clusters()
    return judged


def _label(one: str, other: str, form: Form) -> float:
    """Under one name, targets such as `Dokken` and `Dokken (band)` are often one page, whose redirect the sample lacks."""
    shorter, longer = sorted(map(name_key, (one, other)), key=len)
    return 1.0 if one == other else np.nan if form == Form.SAME and shorter in longer else 0.0
