"""A trained linker."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from denota.link.settings import Settings
from denota.link.shapes import Passage, Shortlist
from denota.models.archive import load_archive, save_archive
from denota.models.scorers import Forest, Linear, Scorer, Table, sigmoid
from denota.support.arrays import Array

_KINDS: dict[str, Any] = {"Forest": Forest, "Linear": Linear}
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

    def rank(self, passage: Passage, shortlist: Shortlist) -> Array:
        return self.ranker.score(shortlist.table)

    def save(self, path: Path) -> None:
        scorers = {
            "draft": self.draft,
            "ranker": self.ranker,
            "right": self.right.scorer,
            "nil": self.nil.scorer,
        }
        present = {role: scorer for role, scorer in scorers.items() if scorer}
        header = {
            "settings": asdict(self.settings),
            "scorers": {role: [type(scorer).__name__, scorer.features] for role, scorer in present.items()},
            "calibration": {
                "right": [self.right.slope, self.right.offset],
                "nil": [self.nil.slope, self.nil.offset],
            },
        }
        arrays = {
            f"{role}.{field.name}": getattr(scorer, field.name)
            for role, scorer in present.items()
            for field in fields(scorer)[1:]
        }
        save_archive(path, "linker", header, arrays)

    @classmethod
    def load(cls, path: Path) -> "Model":
        header, arrays = load_archive(path, "linker")
        renamed = _NAMES_IN_FORMAT_1 if header["format"] == 1 else {}
        scorers = {
            role: _KINDS[kind](
                tuple(renamed.get(name, name) for name in names),
                *(arrays[f"{role}.{field.name}"] for field in fields(_KINDS[kind])[1:]),
            )
            for role, (kind, names) in header["scorers"].items()
        }
        stored = header["settings"]
        settings = Settings(**{**stored, "groups": tuple(stored["groups"]), "only": tuple(stored["only"])})
        right, nil = (Calibrated(scorers[role], *header["calibration"][role]) for role in ("right", "nil"))
        return cls(settings, scorers.get("draft"), scorers["ranker"], right, nil)
