"""Turn a document's names into queries, with what the rest of the document says about each."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from denota.kb.schema import PERSON
from denota.languages import Language
from denota.link.regions import borne_out, claims, regions_elsewhere, stated_regions
from denota.link.shapes import Name, Point, Query, Reading, Region, Stretch
from denota.text.dates import document_year
from denota.text.lexicon import GIVEN_NAME
from denota.text.normalize import fold, name_key

_STRETCH_QUERIES = 100
_STRETCH_CHARACTERS = 8000
_MARGIN = 2000
_LONGEST_LONG_FORM = 8
_SURELY_PERSON = 0.7
_OPENING_CHARACTERS = 300
_BRACKETED = re.compile(r"\s?\(([\w.&/-]{2,20})")
_ACRONYM = re.compile(r"(?:[A-ZÀ-Þ]\.?){2,8}")

_fold = lru_cache(4000)(fold)


class _Sense(NamedTuple):
    """Occurrences that agree in all this are one query."""

    surface: str
    long_form: str | None
    region: Region | None
    region_elsewhere: tuple[str | None, bool]
    unit: str | None
    reads_as: str | None  # One name can mean a person, a club and a town.

    def query(self, acronym: str | None, names: list[Name]) -> Query:
        elsewhere, came_first = self.region_elsewhere
        return Query(
            self.surface,
            _fold(self.surface),
            self.long_form,
            acronym,
            self.region,
            self.unit,
            names,
            region_elsewhere=elsewhere,
            region_came_first=came_first,
        )


def stretches(
    readings: Sequence[Reading], expansion: str, origins: Sequence[Point | None]
) -> Iterator[Stretch]:
    """Of documents that have one KB, each with the place that it comes from."""
    names = [sorted(each.names, key=attrgetter("start", "end")) for each in readings]
    surfaces = [
        [" ".join(each.clean.text[name.start : name.end].split()) for name in own]
        for each, own in zip(readings, names, strict=True)
    ]
    claimed = [
        [() if expansion == "surnames" else [*claims(reading, *each)] for each in zip(*own, strict=True)]
        for reading, *own in zip(readings, names, surfaces, strict=True)
    ]
    true = borne_out(readings[0].kb, [claim for own in claimed for each in own for claim in each])
    for at, reading in enumerate(readings):
        upheld = (next(filter(true.__contains__, each), None) for each in claimed[at])
        regions = stated_regions(reading, names[at], upheld)
        own = _stretches(reading, names[at], surfaces[at], regions, expansion, origins[at])
        yield from (each for each in own if any(name.asked for name in each.names))


def _stretches(
    reading: Reading,
    names: list[Name],
    surfaces: list[str],
    regions: list[Region | None],
    expansion: str,
    near: Point | None,
) -> Iterator[Stretch]:
    forms = _LongForms(reading, names, surfaces, surnames_only=expansion == "surnames")
    text, year = reading.clean.text, document_year(reading.document.extra)

    def stretch() -> Stretch:
        start = max(first - _MARGIN, 0)
        queries = [sense.query(forms.acronyms.get(sense.surface), own) for sense, own in senses.items()]
        return Stretch(reading, text[start : last + _MARGIN], start, queries, near, year)

    senses: dict[_Sense, list[Name]] = {}
    first = last = 0
    for name, sense in zip(names, _senses(reading, names, surfaces, regions, forms, expansion), strict=True):
        is_full = len(senses) >= _STRETCH_QUERIES or name.start - first > _STRETCH_CHARACTERS
        # Proposals that overlap are chosen among together.
        if (
            senses
            and is_full
            and (name.start >= last or (len(senses) >= 2 * _STRETCH_QUERIES and name.given))
        ):
            yield stretch()
            senses = {}
        first, last = first if senses else name.start, max(last, name.end)
        senses.setdefault(sense, []).append(name)
    if senses:
        yield stretch()


def _senses(
    reading: Reading,
    names: list[Name],
    surfaces: list[str],
    regions: list[Region | None],
    forms: "_LongForms",
    expansion: str,
) -> Iterator[_Sense]:
    keys = [(_fold(surface), name.titled) for name, surface in zip(names, surfaces, strict=True)]
    others = regions_elsewhere(keys, regions)
    for name, surface, region, elsewhere in zip(names, surfaces, regions, others, strict=True):
        long_form, person, introduced = forms.long_form(name, surface)
        if person and introduced and name.type == "PER" and expansion == "all":
            # A person named in full is who the short name means, whoever else the KB knows by it.
            surface, long_form, region, elsewhere = person, None, None, (None, False)
        reads_as = name.type if name.typed or (" " not in surface and name.type in ("PER", "ORG")) else None
        unit = _unit(reading.clean.text, name, surface, reading.lang)
        yield _Sense(surface, long_form, region, elsewhere, unit, reads_as)


def _unit(text: str, name: Name, surface: str, lang: Language) -> str | None:
    words = _fold(surface).split()
    said = words[-1:] + words[:1] if len(words) > 1 else []
    before = text[max(name.start - 24, 0) : name.start].split()
    if len(before) > 1 and before[-1] in lang.particles:
        said.append(_fold(before[-2]))
    return next((lang.units[word] for word in said if word in lang.units), None)


class _LongForms:
    def __init__(self, reading: Reading, names: list[Name], surfaces: list[str], surnames_only: bool) -> None:
        text, self._lang, self._lexicon = reading.clean.text, reading.lang, reading.lexicon
        self._by_part: dict[str, list[tuple[int, str, str | None]]] = defaultdict(list)
        self._by_initials: dict[str, str] = {}
        self._defined: set[str] = set()
        self.acronyms: dict[str, str] = {}
        for name, surface in zip(names, surfaces, strict=True):
            words = self._core_words(name, surface)
            if name.leads and 1 < len(words) <= _LONGEST_LONG_FORM:
                for part in self._parts(words, name.type, surnames_only):
                    self._by_part[_fold(part)].append(
                        (name.start, " ".join(words), surface if name.odds[PERSON] > _SURELY_PERSON else None)
                    )
                if not surnames_only:
                    self._by_initials.setdefault(
                        "".join(word[0] for word in words if word[0].isupper()), surface
                    )
        for name, long in zip(names, surfaces, strict=True):
            bracket = None if surnames_only else _BRACKETED.match(text, name.end)
            if bracket and name.leads and _abbreviates(short := bracket[1], long):
                self._by_initials[short.replace(".", "")] = long
                self.acronyms[long] = short
                self._defined.add(short)

    def _core_words(self, name: Name, surface: str) -> list[str]:
        """Without titles, and without a small first word that only a sentence's start made capital."""
        words = surface.split()
        while len(words) > 1 and _fold(words[0]) in self._lang.honorifics:
            words = words[1:]
        if name.opens_sentence and len(words) > 1 and (first := words[0].lower()) in self._lang.stop_words:
            words = words if self._lexicon.lists(first) & GIVEN_NAME and name.type == "PER" else words[1:]
        return words

    @staticmethod
    def _parts(words: list[str], entity_type: str, surnames_only: bool) -> list[str]:
        if entity_type == "PER":
            ends = [(start, len(words)) for start in range(1, len(words))]
            inner = [(start, end) for end in range(1, len(words)) for start in range(end)]
            spans = ends if surnames_only else ends + inner
        elif entity_type == "ORG" and not surnames_only:
            spans = [(0, end) for end in range(1, len(words))] + [(len(words) - 1, len(words))]
        else:
            return []
        return [" ".join(words[start:end]) for start, end in spans if words[end - 1][0].isupper()]

    def long_form(self, name: Name, surface: str) -> tuple[str | None, str | None, bool]:
        """The fuller form, how that was written if it is surely a person's, and whether it introduces this one."""
        is_short = _ACRONYM.fullmatch(surface) or surface in self._defined
        if is_short and (long := self._by_initials.get(surface.replace(".", ""))):
            return long, None, True
        found = self._by_part.get(_fold(" ".join(self._core_words(name, surface))))
        if not found:
            return None, None, False
        if surface.islower() and self._lexicon.word(surface).is_ordinary:
            return None, None, False
        # The nearest one before, or else the first: a headline comes before its story.
        start, long, person = found[max(bisect_right(found, name.start, key=lambda each: each[0]) - 1, 0)]
        if start <= name.start < start + len(person or long):
            return None, None, False  # It is another reading of that very name.
        # Past the opening, a writer gives the full name first, so a later one is only a hint.
        introduced = start < name.start or name.start < _OPENING_CHARACTERS
        return long, person, introduced


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(_fold(long))
    capitals = sum(map(str.isupper, short))
    return (
        2 <= capitals <= 10
        and " " not in short
        and " " in long
        and all(c in letters for c in name_key(short))
    )
