"""Group the names that the KB does not have.

Names meet only through hash look-ups, so the time is linear in their number.
"""

import hashlib
import json
import math
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from denota.cluster.earlier import Doubt, Earlier, Group
from denota.languages import all_languages
from denota.link.shapes import Unknown
from denota.text.normalize import name_key

# Two contexts are clearly unrelated when each has this many terms and they share none.
_TELLING_TERMS = 10
_PROFILE_TERMS = 256
_SENSES_PER_NAME = 8
_RIVALS = 8
_OFTEN = 5
_LONGEST = 8


@dataclass(slots=True, eq=False)
class _Sense:
    """The mentions of one name that nothing tells apart."""

    number: int
    name: str
    outside: str | None
    type: str
    sure: bool
    acronym: bool
    lang: str | None  # of its first document
    count: int = 0  # of documents
    total: int = 0  # with those of the senses that joined it
    profile: "array[int]" = field(default_factory=lambda: array("I"))
    parent: "_Sense | None" = None
    earlier: str | None = None  # the id that it has from an earlier batch

    def root(self) -> "_Sense":
        sense = self
        while sense.parent:
            sense = sense.parent
        return sense

    def conflicts(self, other: "Unknown | _Sense") -> bool:
        return self.sure and other.sure and self.type != other.type and "MISC" not in (self.type, other.type)

    def unrelated(self, terms: "list[int] | array[int]", lang: str | None) -> bool:
        """Only people: the name of a place or an organisation turns up in texts on anything.

        Texts in two languages share few terms, whatever they are about.
        """
        is_comparable = self.type == "PER" and lang == self.lang
        telling = is_comparable and min(len(terms), len(self.profile)) >= _TELLING_TERMS
        return telling and set(terms).isdisjoint(self.profile)


class Clusterer:
    """`method` is `variants`, or a published rule: `names` (Santos) or `outside` (WebSAIL)."""

    def __init__(self, method: str = "variants", earlier: Earlier | None = None) -> None:
        self._method = method
        self._earlier = earlier
        self._tickets = 0
        self._ids: dict[int, str] = {}
        self._doubts: list[tuple[_Sense, _Sense]] = []
        self._senses: list[_Sense] = []
        self._by_name: dict[tuple[str, str | None], list[_Sense]] = defaultdict(list)
        self._particles = frozenset().union(*(each.particles for each in all_languages()))

    def add(self, unknowns: list[Unknown], lang: str | None = None) -> list[int]:
        """One document's NILs. Returns a ticket for each, to exchange once all documents are in."""
        tickets: dict[tuple[object, ...], int] = {}
        for each in unknowns:
            if each[:-1] not in tickets:
                tickets[each[:-1]] = self._place(each, lang).number
        return [tickets[each[:-1]] for each in unknowns]

    def _place(self, unknown: Unknown, lang: str | None) -> _Sense:
        if self._method != "variants":
            outside = unknown.outside if self._method == "outside" else None
            unknown = Unknown("", "" if outside else unknown.written, "MISC", False, False, outside, [])
        senses = self._by_name[unknown.name.replace(" ", ""), unknown.outside]
        # The outside entity that won settles it. A single word is too vague to be split by context.
        by_context = not unknown.outside and " " in unknown.name
        fitting = [
            sense
            for sense in senses
            if unknown.outside
            or not (sense.conflicts(unknown) or (by_context and sense.unrelated(unknown.context, lang)))
        ]
        if not fitting and len(senses) < _SENSES_PER_NAME:
            fitting = [
                _Sense(
                    len(self._senses),
                    unknown.name,
                    unknown.outside,
                    unknown.type,
                    unknown.sure,
                    unknown.acronym,
                    lang,
                )
            ]
            self._senses += fitting
            senses += fitting
        sense = max(fitting or senses, key=lambda each: each.count)
        sense.count = sense.total = sense.count + 1
        if unknown.sure and not sense.sure and (unknown.type == sense.type or sense.count <= 2):
            sense.type, sense.sure = unknown.type, True
        if not unknown.outside and len(sense.profile) < _PROFILE_TERMS:
            known = set(sense.profile)
            sense.profile.extend([term for term in unknown.context if term not in known])
        return sense

    def clusters(self) -> list[str]:
        """The id of each ticket's cluster. It comes from the cluster's fullest name, so it holds from run to run."""
        self._tickets = len(self._senses)
        if self._earlier:
            self._recall(self._earlier)
        self._join_equals()
        if self._method == "variants":
            self._join_variants()
        ids, taken = self._ids, set()
        for root in sorted((each for each in self._senses if not each.parent), key=lambda each: -each.total):
            free = (
                each
                for each in _ids_for(root)
                if each not in taken and not (self._earlier and self._earlier.has(each))
            )
            ids[root.number] = root.earlier or next(free)
            taken.add(ids[root.number])
        return [ids[sense.root().number] for sense in self._senses[: self._tickets]]

    def groups(self) -> Iterator[Group]:
        """After `clusters`: each that is new or has grown."""
        for root in dict.fromkeys(each.root() for each in self._senses[: self._tickets]):
            facts = [root.name, root.outside, root.type, root.sure, root.acronym, root.lang, root.total]
            profile = json.dumps([*facts, root.profile.tolist()], separators=(",", ":"))
            yield Group(self._ids[root.number], self._keys(root), profile, root.total)

    def doubts(self) -> Iterator[Doubt]:
        """After `clusters`: pairs that are worth a person's look."""
        for one, other in self._doubts:
            if one.root() is not other.root():
                yield Doubt(self._ids[one.root().number], self._ids[other.root().number], 0.5)

    def _keys(self, sense: _Sense) -> list[str]:
        forms = [sense.name, sense.outside or "", *(form.lower() for form, _ in self._short_forms(sense))]
        return list(dict.fromkeys(form.replace(" ", "") for form in forms if form))

    def _recall(self, earlier: Earlier) -> None:
        for cluster, profile in earlier.filed_under(
            {key for each in self._senses for key in self._keys(each)}
        ):
            name, outside, kind, sure, acronym, lang, total, terms = json.loads(profile)
            number, known = len(self._senses), array("I", terms)
            self._senses.append(
                _Sense(number, name, outside, kind, sure, acronym, lang, total, total, known, None, cluster)
            )

    def _join_equals(self) -> None:
        """One outside entity is one cluster, and a name with no winner joins its namesakes that had one."""
        by_outside: dict[str, _Sense] = {}
        by_name: dict[str, list[_Sense]] = defaultdict(list)
        for sense in sorted(
            self._senses, key=lambda each: (each.outside is None, not each.earlier, -each.count)
        ):
            namesakes = by_name[sense.name.replace(" ", "")]
            if sense.outside:
                chosen = by_outside.setdefault(sense.outside, sense)
            else:
                # Profiles have grown since their senses were first told apart.
                fitting = (
                    each
                    for each in namesakes
                    if not each.conflicts(sense) and not each.unrelated(sense.profile, sense.lang)
                )
                chosen = next(fitting, sense)
            if len(namesakes) < _RIVALS:
                namesakes.append(sense)
            self._join(sense, chosen)

    def _join_variants(self) -> None:
        """A shorter name picks one longer name. As it never picks two, it cannot bridge them."""
        longer: dict[str, list[tuple[_Sense, float]]] = defaultdict(list)
        for sense in sorted(self._senses, key=lambda each: -each.total):
            for form, likelihood in dict(self._short_forms(sense)).items():
                if len(longer[form]) < _RIVALS:
                    longer[form].append((sense, likelihood))
        for sense in sorted(self._senses, key=lambda each: -each.name.count(" ")):
            if sense.parent or (sense.outside and " " in sense.name):
                continue
            form = sense.name.upper() if sense.acronym and sense.name.upper() in longer else sense.name
            own = set(sense.profile)
            scored = [
                (math.log(likelihood * full.total) + _likeness(own, full), full)
                for full, likelihood in longer.get(form, ())
                if self._could_shorten(full, sense, likelihood)
            ]
            if scored:
                self._join(sense, max(scored, key=lambda pair: pair[0])[1])

    @staticmethod
    def _could_shorten(full: _Sense, short: _Sense, likelihood: float) -> bool:
        if (short.type == "LOC" and short.sure) or (full.conflicts(short) and not short.acronym):
            return False
        # A name that is common by itself is not the short form of a rare one.
        common_enough = 8 * likelihood * full.total >= short.total
        if short.outside:
            # The KB's guess at a bare surname gives way to a person whom the collection keeps naming in full.
            return full.type == "PER" and full.total >= _OFTEN and common_enough
        return " " not in short.name or likelihood == 1 or common_enough

    def _short_forms(self, sense: _Sense) -> Iterator[tuple[str, float]]:
        """Each with how likely it is as a way to shorten the name. Acronyms are in capitals."""
        words = sense.name.split()
        content = [at for at, word in enumerate(words) if word not in self._particles]
        if not 1 < len(content) <= _LONGEST:
            return
        if sense.type != "PER":
            if len(content) > 2 or sense.type == "ORG":
                yield "".join(words[at][0] for at in content).upper(), 1
            if sense.type == "ORG":
                yield words[0], 0.2
            return
        yield from ((" ".join(words[: at + 1]), 0.3) for at in content[:-1])
        yield from ((words[at], 0.3) for at in content[1:-1] if len(words[at]) > 2)
        yield from ((" ".join(words[at:]), 1) for at in content[1:])
        last = words[-1]
        yield f"{words[0][0]} {last}", 1
        yield " ".join([*(words[at][0] for at in content[:-1]), last]), 1
        yield "".join(words[at][0] for at in content[:-1]) + f" {last}", 1
        if len(words) > 2:
            yield f"{words[0]} {last}", 1
            yield " ".join([words[0], *(words[at][0] for at in content[1:-1]), last]), 1

    def _join(self, sense: _Sense, other: _Sense) -> None:
        root = other.root()
        if root is not sense and root.earlier and sense.earlier:
            self._doubts.append((sense, root))
        elif root is not sense:
            sense.parent = root
            root.earlier = root.earlier or sense.earlier
            root.total += sense.total


def cluster_id(marks: str) -> str:
    """TAC's ids are NIL and digits. With 18, ten million names are unlikely to have two alike."""
    digest = hashlib.blake2b(marks.encode("utf-8", "surrogatepass"), digest_size=16).digest()
    return f"NIL{int.from_bytes(digest) % 10**18:018}"


def _ids_for(sense: _Sense) -> Iterator[str]:
    """The first is its name's. Rarer namesakes take the next, which come from what tells them apart."""
    marks = name_key(sense.outside or sense.name)
    while True:
        yield cluster_id(marks)
        marks += ascii([sense.outside, sense.type, sense.profile[:_TELLING_TERMS].tolist()])


def _likeness(terms: set[int], full: _Sense) -> float:
    """Worth up to a twentyfold difference in how common two names are."""
    shared = len(terms.intersection(full.profile))
    return 3 * min(1.0, 5 * shared / math.sqrt(len(terms) * len(full.profile) + 1))
