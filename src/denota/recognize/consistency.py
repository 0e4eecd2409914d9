"""Within a document, a name tends to keep its type, and to be a name wherever it stands."""

from collections import defaultdict
from collections.abc import Iterable

from denota.kb.schema import PERSON
from denota.link.shapes import Name, Odds

_SURE = 0.8
# How much a name's other occurrences count against the one at hand.
_OTHERS_WEIGHT = 0.6


class Usage:
    """How a document uses each name, going by the first guesses. Case is set aside, as a dateline needs."""

    def __init__(self, text: str, first_guesses: Iterable[Name]) -> None:
        self._text = text
        by_key: dict[str, list[Odds]] = defaultdict(list)
        for name in first_guesses:
            key = self._key(name)
            by_key[key].append(name.odds)
            if " " in key and name.odds[PERSON] > _SURE:
                # A full name vouches for its parts, and says far more than a part alone does.
                for part in key.partition(" ")[0], key.rpartition(" ")[2]:
                    by_key[part] += [name.odds] * 2
        self._usual = {key: _mean(votes) for key, votes in by_key.items()}

    def _key(self, name: Name) -> str:
        return " ".join(self._text[name.start : name.end].lower().split())

    def is_name(self, word: str) -> bool:
        return sum(self._usual.get(word.lower(), ())) > _SURE

    def swayed(self, name: Name) -> Odds:
        usual = self._usual.get(self._key(name))
        if usual is None or usual is name.odds:
            return name.odds
        return tuple(
            [own + _OTHERS_WEIGHT * (other - own) for own, other in zip(name.odds, usual, strict=True)]
        )


def _mean(odds: list[Odds]) -> Odds:
    if len(odds) == 1:
        return odds[0]
    return tuple([total / len(odds) for total in map(sum, zip(*odds, strict=True))])
