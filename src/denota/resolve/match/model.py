"""A trained matcher."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from denota.models.archive import SHIPPED, load_archive, save_archive
from denota.models.scorers import Forest, scorer_arrays, stored_scorer


@dataclass(frozen=True)
class MatchModel:
    names: Forest  # the log odds that two names are one, going by them alone
    choice: Forest  # those of a candidate against none
    fingerprint: float = 0.0  # of its features when it was trained

    def save(self, path: Path) -> None:
        header = {
            "names": self.names.features,
            "choice": self.choice.features,
            "fingerprint": self.fingerprint,
        }
        forests = scorer_arrays(self.names, "names.") | scorer_arrays(self.choice, "choice.")
        save_archive(path, "matcher", header, forests)

    @classmethod
    def load(cls, path: Path) -> "MatchModel":
        header, arrays = load_archive(path, "matcher")
        names, choice = (
            stored_scorer(Forest, header[role], arrays, f"{role}.") for role in ("names", "choice")
        )
        return cls(names, choice, header["fingerprint"])


@cache
def shipped_matcher() -> MatchModel:
    return MatchModel.load(SHIPPED / "matcher.npz")
