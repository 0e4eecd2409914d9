"""Which senses a name could join. They meet only through hash look-ups, so time is linear in their number."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from denota.cluster.earlier import PER_KEY
from denota.cluster.evidence import Crowd, Pair
from denota.cluster.forms import Form, keys_as_short_form, short_forms
from denota.cluster.sense import Sense

_NAMESAKES, _FULLER_TRIED = 8, 5


class Index:
    def __init__(self) -> None:
        self.documents: Counter[str] = Counter()  # of each name's key
        self._namesakes: dict[str, list[Sense]] = defaultdict(list)
        self._fuller: dict[str, list[tuple[Sense, Form]]] = defaultdict(list)

    def add_namesake(self, sense: Sense) -> None:
        """Where a name has too many, the oldest of its smallest makes room."""
        namesakes = self._namesakes[sense.key]
        if len(namesakes) >= _NAMESAKES + PER_KEY * bool(namesakes and namesakes[0].earlier):
            namesakes.remove(min(namesakes, key=lambda each: (bool(each.earlier), each.documents)))
        namesakes.append(sense)

    def add_short_forms(self, sense: Sense) -> None:
        for key, form in short_forms(sense).items():
            if (sense, form) not in (fuller := self._fuller[key]):
                fuller.append((sense, form))
                if len(fuller) > PER_KEY:
                    fuller.remove(min(fuller, key=lambda each: each[0].documents))

    def crowd(self, sense: Sense) -> Crowd:
        listed = (each for key in keys_as_short_form(sense) for each in self._fuller.get(key, ()))
        roots = {full.root(): form for full, form in listed}
        roots.pop(sense, None)
        fuller = sorted(roots.items(), key=lambda each: -each[0].documents)
        return Crowd(self.documents[sense.key], fuller, sum(each.documents for each in roots))

    def namesakes(self, sense: Sense) -> list[Sense]:
        return self._namesakes.get(sense.key, [])

    def pairs(self, sense: Sense) -> Iterator[Pair]:
        """With each fuller name, and each namesake that would give the two its id."""
        crowd = self.crowd(sense)
        yield from (Pair(sense, full, form, crowd) for full, form in crowd.fuller[:_FULLER_TRIED])
        ahead = (each for each in self.namesakes(sense) if not sense.outside and _rank(each) > _rank(sense))
        for root in dict.fromkeys(each.root() for each in ahead):
            if root is not sense:
                yield Pair(sense, root, Form.SAME, crowd)


def _rank(sense: Sense) -> tuple[bool, bool, int, int]:
    return bool(sense.outside), bool(sense.earlier), sense.documents, -sense.number
