"""The model that says how likely an entry is to be its namesake."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from denota.models.archive import SHIPPED, load_archive, save_archive
from denota.models.scorers import Forest, Table, scorer_arrays, sigmoid, stored_scorer
from denota.support.arrays import Array


@dataclass(frozen=True)
class JoinModel:
    forest: Forest

    def probabilities(self, evidence: Table) -> Array:
        return sigmoid(self.forest.score(evidence))

    def save(self, path: Path) -> None:
        save_archive(path, "joiner", {"features": self.forest.features}, scorer_arrays(self.forest))

    @classmethod
    def load(cls, path: Path) -> "JoinModel":
        header, arrays = load_archive(path, "joiner")
        return cls(stored_scorer(Forest, header["features"], arrays))


@cache
def shipped_joiner() -> JoinModel:
    return JoinModel.load(SHIPPED / "joiner.npz")
