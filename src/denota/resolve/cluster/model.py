"""The trained judge of whether two senses are one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from denota.models.archive import SHIPPED, load_archive, save_archive
from denota.models.scorers import Forest, scorer_arrays, sigmoid, stored_scorer
from denota.resolve.cluster.evidence import Pair, evidence


@dataclass(frozen=True)
class MergeModel:
    forest: Forest
    fingerprint: float = 0.0  # of its features when it was trained

    def judge(self, pairs: Sequence[Pair]) -> Sequence[float]:
        return list(sigmoid(self.forest.score(evidence(pairs))).tolist())

    def save(self, path: Path) -> None:
        header = {"features": self.forest.features, "fingerprint": self.fingerprint}
        save_archive(path, "clusterer", header, scorer_arrays(self.forest))

    @classmethod
    def load(cls, path: Path) -> "MergeModel":
        header, arrays = load_archive(path, "clusterer")
        return cls(stored_scorer(Forest, header["features"], arrays), header["fingerprint"])


@cache
def shipped_clusterer() -> MergeModel:
    return MergeModel.load(SHIPPED / "clusterer.npz")


def shipped_judge(pairs: Sequence[Pair]) -> Sequence[float]:
    return shipped_clusterer().judge(pairs)
