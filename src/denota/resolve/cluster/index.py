"""Which senses a name could join. They meet only through hash look-ups, so time is linear in their number."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz

from denota.names.variants import Form
from denota.resolve.cluster.earlier import PER_KEY, SpellingKeys
from denota.resolve.cluster.evidence import Crowd, Pair
from denota.resolve.cluster.sense import Sense

_NAMESAKES, _FULLER_TRIED, _RESPELT_TRIED = 8, 5, 3
_LEAST_RATIO = 60


class Index:
    def __init__(self, spelling_keys: SpellingKeys) -> None:
        self._spelling_keys = spelling_keys
        self._respelt: dict[str, list[Sense]] = defaultdict(list)
        self.documents: Counter[str] = Counter()  # of each name's key
        self._namesakes: dict[str, list[Sense]] = defaultdict(list)
        self._fuller: dict[str, list[tuple[Sense, Form]]] = defaultdict(list)

    def add_namesake(self, sense: Sense) -> None:
        """Where a name has too many, the oldest of its smallest makes room."""
        namesakes = self._namesakes[sense.key]
        if len(namesakes) >= _NAMESAKES + PER_KEY * bool(namesakes and namesakes[0].earlier):
            namesakes.remove(min(namesakes, key=lambda each: (bool(each.earlier), each.documents)))
        namesakes.append(sense)

    def add_other_forms(self, sense: Sense) -> None:
        for key in self._spelling_keys(sense.parsed):
            if sense not in (alike := self._respelt[key]):
                alike.append(sense)
                if len(alike) > PER_KEY:
                    alike.remove(min(alike, key=lambda each: each.documents))
        for key, form in sense.short_forms().items():
            if (sense, form) not in (fuller := self._fuller[key]):
                fuller.append((sense, form))
                if len(fuller) > PER_KEY:
                    fuller.remove(min(fuller, key=lambda each: each[0].documents))

    def crowd(self, sense: Sense) -> Crowd:
        listed = (each for key in sense.keys_as_short_form() for each in self._fuller.get(key, ()))
        roots = {full.root(): form for full, form in listed}
        roots.pop(sense, None)
        fuller = sorted(roots.items(), key=lambda each: -each[0].documents)
        return Crowd(self.documents[sense.key], fuller, sum(each.documents for each in roots))

    def namesakes(self, sense: Sense) -> list[Sense]:
        return self._namesakes.get(sense.key, [])

    def pairs(self, sense: Sense) -> Iterator[Pair]:
        """With each fuller name, and each other spelling or namesake that would give the two its id."""
        crowd = self.crowd(sense)
        yield from (Pair(sense, full, form, crowd) for full, form in crowd.fuller[:_FULLER_TRIED])
        fuller = {full for full, _ in crowd.fuller}
        yield from (
            Pair(sense, each, Form.RESPELT, crowd)
            for each in self._other_spellings(sense)
            if each not in fuller
        )
        ahead = (each for each in self.namesakes(sense) if not sense.outside and _rank(each) > _rank(sense))
        for root in dict.fromkeys(each.root() for each in ahead):
            if root is not sense:
                yield Pair(sense, root, Form.SAME, crowd)

    def _other_spellings(self, sense: Sense) -> list[Sense]:
        """Only those that are at least as full, so `M. Keller` never bridges Maria and Mario."""
        listed = (
            each.root() for key in self._spelling_keys(sense.parsed) for each in self._respelt.get(key, ())
        )
        ratios = {
            each: ratio
            for each in dict.fromkeys(listed)
            if each.key != sense.key
            and (ratio := _ratio(sense.name, each.name)) >= _LEAST_RATIO
            and (each.fullness, _rank(each)) > (sense.fullness, _rank(sense))
        }
        return sorted(ratios, key=ratios.__getitem__, reverse=True)[:_RESPELT_TRIED]


def _ratio(one: str, other: str) -> float:
    return (
        fuzz.token_set_ratio(one, other) + max(fuzz.token_sort_ratio(one, other), fuzz.ratio(one, other))
    ) / 2


def _rank(sense: Sense) -> tuple[bool, bool, int, int]:
    return bool(sense.outside), bool(sense.earlier), sense.documents, -sense.number
