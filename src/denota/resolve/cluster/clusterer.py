"""Group the names that the KB does not have. A model gives each merge a probability, and only the sure ones are made.

Equal names are grouped first, as their documents come. At the end each group may join one fuller name. As it never
joins two, it cannot bridge them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from denota.names.index import sound_keys
from denota.names.variants import Form
from denota.pipeline.tables import Unknown
from denota.resolve.cluster.earlier import (
    PER_KEY,
    Doubt,
    Earlier,
    Group,
    SpellingKeys,
    filed_keys,
    fuller_keys,
    own_keys,
    respelt_keys,
    shorter_keys,
)
from denota.resolve.cluster.evidence import Pair
from denota.resolve.cluster.ids import ids_for
from denota.resolve.cluster.index import Index
from denota.resolve.cluster.model import shipped_judge
from denota.resolve.cluster.sense import Sense

Judge = Callable[[Sequence[Pair]], Sequence[float]]

SURE = 0.8
"""A false merge counts as four splits."""
WORTH_A_LOOK = 0.25
_MOST_WAITING = 20_000  # Until they are grouped, each document's names take memory of their own.
_JUDGED_AT_ONCE = 500
_SHORTER_RECALLED, _RESPELT_RECALLED = 2, 4


class Clusterer:
    """`method` is `variants`, or a published rule: `names` (Santos) or `outside` (WebSAIL)."""

    def __init__(
        self,
        method: str = "variants",
        earlier: Earlier | None = None,
        judge: Judge = shipped_judge,
        spelling_keys: SpellingKeys = sound_keys,
    ) -> None:
        self._method, self._earlier, self._judge = method, earlier, judge
        self._spelling_keys, self._index, self._documents = spelling_keys, Index(spelling_keys), 0
        self._tickets: list[Sense] = []
        self._waiting: list[Sense] = []
        self._with_outside: dict[tuple[str, str], Sense] = {}
        self._recalled: dict[str, Sense] = {}
        self._met: set[str] = set()  # the names that a batch has, where there are earlier ones
        self._ids: dict[Sense, str] = {}
        self._doubts: list[tuple[Sense, Sense, float]] = []

    def add(self, unknowns: Iterable[Unknown], lang: str | None = None) -> list[int]:
        """One document's NILs. Returns a ticket for each, to exchange once all documents are in."""
        if len(self._waiting) >= _MOST_WAITING:
            self._group_equal_names()
        tickets = []
        in_document: dict[tuple[str, str | None], list[tuple[Unknown, int]]] = defaultdict(list)
        for unknown in map(self._by_method, unknowns):
            namesakes = in_document[unknown.name.replace(" ", ""), unknown.outside]
            ticket = next((own for other, own in namesakes if not _differ(unknown, other)), None)
            if ticket is None:
                ticket = len(self._tickets)
                sense = Sense.of(unknown, lang, ticket, self._documents)
                namesakes.append((unknown, ticket))
                self._tickets.append(sense)
                self._waiting.append(sense)
            tickets.append(ticket)
        self._documents += 1
        return tickets

    def clusters(self) -> list[str]:
        """The id of each ticket's cluster."""
        self._group_equal_names()
        senses = [*self._recalled.values(), *dict.fromkeys(self._tickets)]
        # Where an outside entity won, that settles it. But the KB's guess at one word may give way to a fuller name.
        self._join_by_outside(each for each in senses if each.words > 1)
        for words, wave in groupby(sorted(senses, key=lambda each: -each.words), attrgetter("words")):
            free = [each for each in wave if not each.parent and not (each.outside and words > 1)]
            self._merge(sorted(free, key=attrgetter("documents")), self._pairs_at_the_end, self._doubts)
        contested = {one for one, other, _ in self._doubts if one.outside != other.outside}
        self._join_by_outside(each for each in senses if each not in contested)
        self._ids = ids_for([each for each in senses if not each.parent], self._earlier)
        return [self._ids[each.root()] for each in self._tickets]

    def groups(self) -> Iterator[Group]:
        """After `clusters`: each that is new or has grown."""
        for root in dict.fromkeys(each.root() for each in self._tickets):
            yield Group(
                self._ids[root], filed_keys(root, self._spelling_keys), root.profile(), root.documents
            )

    def doubts(self) -> Iterator[Doubt]:
        """After `clusters`: pairs that are worth a person's look."""
        for one, other, chance in self._doubts:
            if (first := one.root()) is not (second := other.root()):
                yield Doubt(
                    self._ids[first], self._ids[second], chance, min(first.documents, second.documents)
                )

    def _by_method(self, unknown: Unknown) -> Unknown:
        if self._method == "variants":
            return unknown
        deciding = (self._method == "outside" and unknown.outside) or unknown.written
        # With no name to judge, only an equal outside entity joins two.
        return Unknown("", "", "MISC", sure=False, acronym=False, outside=deciding, context=())

    def _group_equal_names(self) -> None:
        waiting, self._waiting = self._waiting, []
        if self._earlier:
            self._recall(waiting)
            self._met.update(each.key for each in waiting)
        self._index.documents.update(each.key for each in waiting)
        # Fuller names go first, since it counts how many of them a single word could stand for.
        for is_word in False, True:
            senses = [each for each in waiting if (each.words == 1) == is_word]
            for wave in _one_of_each_name(filter(self._stands_alone, senses)):
                self._merge((each for each in wave if not each.outside), self._pairs_with_namesakes, [])
                for sense in wave:
                    if not sense.parent:
                        self._index.add_namesake(sense)
            for root in dict.fromkeys(each.root() for each in senses):
                self._index.add_other_forms(root)
        for sense in waiting:
            self._tickets[sense.number] = sense.root()

    def _stands_alone(self, sense: Sense) -> bool:
        """Or else joins the sense of the same name and outside entity."""
        first = self._with_outside.setdefault((sense.key, sense.outside), sense) if sense.outside else sense
        self._join(sense, first, 1.0)
        return not sense.parent

    def _pairs_with_namesakes(self, sense: Sense) -> Iterator[Pair]:
        """Not those of earlier batches, which could keep a short name from its fuller one."""
        if namesakes := [each for each in self._index.namesakes(sense) if not each.earlier]:
            crowd = self._index.crowd(sense)
            yield from (Pair(sense, each, Form.SAME, crowd) for each in namesakes)

    def _pairs_at_the_end(self, sense: Sense) -> Iterator[Pair]:
        """Two earlier clusters have been judged before, and are again only where a short name keeps coming back."""
        if not sense.earlier:
            return self._index.pairs(sense)
        is_back = sense.documents > 1 and sense.key in self._met
        fuller = (each for each in self._index.pairs(sense) if each.form != Form.SAME)
        return (each for each in fuller if is_back or not each.other.earlier)

    def _recall(self, senses: Sequence[Sense]) -> None:
        """The earlier clusters that these could join. Then those that could join a name that is new, and its rivals."""
        self._recalled_under(
            (key for each in senses for key in (*own_keys(each), *fuller_keys(each))), PER_KEY
        )
        new = [each for each in senses if not self._index.namesakes(each)]
        self._recalled_under(
            (key for each in new for key in respelt_keys(each, self._spelling_keys)), _RESPELT_RECALLED
        )
        shorter = self._recalled_under((key for each in new for key in shorter_keys(each)), _SHORTER_RECALLED)
        self._recalled_under((key for each in shorter for key in fuller_keys(each)), PER_KEY)

    def _recalled_under(self, keys: Iterable[str], most: int) -> list[Sense]:
        found = self._earlier.filed_under(set(keys), most, self._recalled) if self._earlier else ()
        senses = [Sense.recalled(*each) for each in found]
        for sense in senses:
            self._recalled[sense.earlier or ""] = sense
            self._index.documents[sense.key] += sense.in_full
            self._index.add_namesake(sense)
            self._index.add_other_forms(sense)
        return senses

    def _merge(
        self,
        senses: Iterable[Sense],
        pairs_of: Callable[[Sense], Iterable[Pair]],
        doubts: list[tuple[Sense, Sense, float]],
    ) -> None:
        choosing = list(senses)
        for first in range(0, len(choosing), _JUDGED_AT_ONCE):
            pairs = [
                pair
                for each in choosing[first : first + _JUDGED_AT_ONCE]
                for pair in pairs_of(each)
                if each.may_be(pair.other)
            ]
            judged = zip(pairs, self._judge(pairs) if pairs else (), strict=True)
            for sense, own in groupby(judged, lambda each: each[0].one):
                pair, chance = max(
                    own, key=lambda each: (each[1] >= SURE and each[0].form != Form.SAME, each[1])
                )
                if chance >= SURE:
                    self._join(sense, pair.other, chance)
                elif chance >= WORTH_A_LOOK:
                    doubts.append((sense, pair.other, chance))

    def _join_by_outside(self, senses: Iterable[Sense]) -> None:
        fullest: dict[str, Sense] = {}
        for sense in sorted(senses, key=lambda each: (-each.words, -each.documents)):
            if sense.outside and not sense.parent:
                self._join(sense, fullest.setdefault(sense.outside, sense), 1.0)

    def _join(self, sense: Sense, other: Sense, chance: float) -> None:
        if (root := other.root()) is not sense and sense.may_be(root):
            if root.earlier and sense.earlier:  # Both ids are in use, so only a person may merge them.
                self._doubts.append((sense, root, chance))
            else:
                root.absorb(sense)


def _differ(one: Unknown, other: Unknown) -> bool:
    is_other_type = (
        one.sure and other.sure and one.type != other.type and "MISC" not in (one.type, other.type)
    )
    return is_other_type or one.gender * other.gender < 0


def _one_of_each_name(senses: Iterable[Sense]) -> list[list[Sense]]:
    """Waves, so that many names are judged at once, and yet each sense sees what became of those before it."""
    waves: list[list[Sense]] = []
    seen: dict[str, int] = {}
    for sense in senses:
        seen[sense.key] = place = seen.get(sense.key, -1) + 1
        if place == len(waves):
            waves.append([])
        waves[place].append(sense)
    return waves
