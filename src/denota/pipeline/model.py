"""A trained linker."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from denota.models.archive import MODEL_FORMAT, SHIPPED, load_archive, save_archive
from denota.models.scorers import Forest, Linear, Scorer, Table, scorer_arrays, sigmoid, stored_scorer
from denota.pipeline import earlier_formats
from denota.pipeline.settings import Settings
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array

_KINDS: dict[str, Any] = {"Forest": Forest, "Linear": Linear}
_CALIBRATED = ("right", "nil", "spans")


@dataclass(frozen=True)
class Calibrated:
    """A scorer with Platt's scaling to a probability."""

    scorer: Scorer
    slope: float
    offset: float

    def probability(self, table: Table) -> Array:
        return sigmoid(self.slope * self.scorer.score(table) + self.offset)


@dataclass(frozen=True)
class Model:
    settings: Settings
    draft: Scorer | None
    ranker: Scorer
    right: Calibrated  # the winner is the right entity
    nil: Calibrated  # the KB has no answer
    spans: Calibrated | None = None  # a proposed span is a name. Without its own, a linker uses the default's
    # Of a shipped one's features when it was trained.
    fingerprint: Mapping[str, float] = field(default_factory=dict)

    def rank(self, batch: Batch, candidates: Candidates) -> Array:
        return self.ranker.score(candidates.features)

    def save(self, path: Path) -> None:
        calibrated = {role: each for role in _CALIBRATED if (each := getattr(self, role))}
        scorers = {"draft": self.draft, "ranker": self.ranker} | {
            role: each.scorer for role, each in calibrated.items()
        }
        present = {role: scorer for role, scorer in scorers.items() if scorer}
        header = {
            "settings": asdict(self.settings),
            "scorers": {role: [type(scorer).__name__, scorer.features] for role, scorer in present.items()},
            "fingerprint": self.fingerprint,
            "calibration": {role: [each.slope, each.offset] for role, each in calibrated.items()},
        }
        arrays = ChainMap(*(scorer_arrays(scorer, f"{role}.") for role, scorer in present.items()))
        save_archive(path, "linker", header, arrays)

    @classmethod
    def load(cls, path: Path) -> "Model":
        header, arrays = load_archive(path, "linker")
        scorers = {
            role: stored_scorer(_KINDS[kind], names, arrays, f"{role}.")
            for role, (kind, names) in header["scorers"].items()
        }
        stored = header["settings"]
        if header["format"] < MODEL_FORMAT:
            stored, scorers = earlier_formats.migrated(header["format"], stored, scorers)
        lists = {name: tuple(stored[name]) for name in ("first_groups", "later_groups", "only")}
        settings = Settings(**stored | lists)
        calibrated = {role: Calibrated(scorers[role], *line) for role, line in header["calibration"].items()}
        return cls(
            settings,
            scorers.get("draft"),
            scorers["ranker"],
            **calibrated,
            fingerprint=header.get("fingerprint", {}),
        )


@cache
def shipped_model(name: str) -> Model:
    return Model.load(SHIPPED / f"linker-{name}.npz")


def shipped_spans() -> Calibrated:
    spans = shipped_model("default").spans
    assert spans is not None
    return spans
