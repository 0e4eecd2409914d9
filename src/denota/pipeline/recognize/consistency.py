"""Within a document, a name tends to keep its type, and to be a name wherever it stands."""

from collections import defaultdict
from collections.abc import Iterable

from denota.kb.schema import PERSON
from denota.pipeline.shapes import Odds

_SURE = 0.8
# How much a name's other occurrences count against the one at hand.
_OTHERS_WEIGHT = 0.6


class Usage:
    """How a document uses each name, going by the first guesses. Case is set aside, as a dateline needs."""

    def __init__(self, first_guesses: Iterable[tuple[str, Odds]]) -> None:
        by_key: dict[str, list[Odds]] = defaultdict(list)
        for written, odds in first_guesses:
            key = _key(written)
            by_key[key].append(odds)
            if " " in key and odds[PERSON] > _SURE:
                # A full name vouches for its parts, and says far more than a part alone does.
                for part in key.partition(" ")[0], key.rpartition(" ")[2]:
                    by_key[part] += [odds] * 2
        self._usual = {key: _mean(votes) for key, votes in by_key.items()}
        self.names = {key for key, odds in self._usual.items() if sum(odds) > _SURE}  # in lower case

    def swayed(self, written: str, odds: Odds) -> Odds:
        usual = self._usual.get(_key(written))
        if usual is None or usual is odds:
            return odds
        return tuple([own + _OTHERS_WEIGHT * (other - own) for own, other in zip(odds, usual, strict=True)])


def _key(written: str) -> str:
    return " ".join(written.lower().split())


def _mean(odds: list[Odds]) -> Odds:
    if len(odds) == 1:
        return odds[0]
    return tuple([total / len(odds) for total in map(sum, zip(*odds, strict=True))])
