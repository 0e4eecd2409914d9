"""A trained matcher."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

from denota.match.vocabulary import Vocabulary
from denota.models.archive import SHIPPED, load_archive, save_archive
from denota.models.scorers import Forest

_FORESTS = ("names", "choice")
_ARRAYS = [each.name for each in fields(Forest)[1:]]


@dataclass(frozen=True)
class MatchModel:
    vocabulary: Vocabulary
    names: Forest  # the log odds that two names are one, going by them alone
    choice: Forest  # those of a candidate against none
    fingerprint: float = 0.0  # of its features when it was trained

    def save(self, path: Path) -> None:
        header = {role: getattr(self, role).features for role in _FORESTS} | {"fingerprint": self.fingerprint}
        arrays = {
            f"{role}.{name}": getattr(getattr(self, role), name) for role in _FORESTS for name in _ARRAYS
        }
        save_archive(path, "matcher", header, arrays | self.vocabulary.arrays)

    @classmethod
    def load(cls, path: Path) -> "MatchModel":
        header, arrays = load_archive(path, "matcher")
        names, choice = (
            Forest(tuple(header[role]), *(arrays[f"{role}.{name}"] for name in _ARRAYS)) for role in _FORESTS
        )
        return cls(Vocabulary(arrays), names, choice, header["fingerprint"])


@cache
def shipped_matcher() -> MatchModel:
    return MatchModel.load(SHIPPED / "matcher.npz")
