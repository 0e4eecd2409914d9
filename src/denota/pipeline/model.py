"""A trained linker."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from denota.models.archive import SHIPPED, load_archive, save_archive
from denota.models.scorers import Forest, Linear, Scorer, Table, scorer_arrays, sigmoid, stored_scorer
from denota.pipeline.settings import Settings
from denota.pipeline.shapes import Passage, Shortlist
from denota.support.arrays import Array

_KINDS: dict[str, Any] = {"Forest": Forest, "Linear": Linear}
_CALIBRATED = ("right", "nil", "spans")
_NAMES_IN_FORMAT_1 = {
    "fame": "named_in",
    "fame_share": "named_in_share",
    "is_listed": "on_disambiguation_page",
}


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

    def rank(self, passage: Passage, shortlist: Shortlist) -> Array:
        return self.ranker.score(shortlist.table)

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
        renamed = _NAMES_IN_FORMAT_1 if header["format"] == 1 else {}
        scorers = {
            role: stored_scorer(_KINDS[kind], map(renamed.get, names, names), arrays, f"{role}.")
            for role, (kind, names) in header["scorers"].items()
        }
        stored = header["settings"]
        settings = Settings(**{**stored, "groups": tuple(stored["groups"]), "only": tuple(stored["only"])})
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
