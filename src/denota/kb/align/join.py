"""What was found about a row of one layer and a row of another."""

from enum import Enum
from typing import NamedTuple


class JoinVerdict(Enum):
    SAID = "said"  # by an id or a `same_as`
    GUESSED = "guessed"
    DOUBTFUL = "doubtful"  # They stay two entities.


class Join(NamedTuple):
    row: int
    other: int
    verdict: JoinVerdict
    reason: str
    probability: float | None = None  # where a model judged

    def swapped(self) -> "Join":
        return self._replace(row=self.other, other=self.row)
