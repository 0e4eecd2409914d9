"""The fuller name that a short one stands for in its document."""

import re
from bisect import bisect_right
from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

from denota.kb.schema import PERSON
from denota.names.parse import parse
from denota.names.parts import Gender, ParsedName, conflict
from denota.names.tables import tables
from denota.names.variants import Form, key_of, short_forms
from denota.pipeline.shapes import Name, Reading
from denota.text.lexicon import GIVEN_NAME
from denota.text.normalize import fold, name_key

_SURELY_PERSON = 0.7
_OPENING_CHARACTERS = 300
_LONGEST_TITLE = 16
_NEAREST_TRIED = 8
_BRACKETED = re.compile(r"\s?\(([\w.&/-]{2,20})")
_ACRONYM = re.compile(r"(?:[A-ZÀ-Þ]\.?){2,8}")
# Whoever repeats a whole name without its Jr. means the father, and Lamar is not Lamar County.
_FORMS = {
    "PER": {Form.START, Form.MIDDLE, Form.END, Form.ENDS, Form.INITIALS},
    "ORG": {Form.START, Form.END, Form.WITHOUT_HEAD},
}


class LongForm(NamedTuple):
    text: str
    is_person: bool = False  # surely
    came_first: bool = True  # or the short name is in the opening, where a headline comes before its story


class _FullName(NamedTuple):
    start: int
    end: int
    text: str
    parsed: ParsedName
    is_person: bool


class LongForms:
    def __init__(self, reading: Reading, names: list[Name], surfaces: list[str], surnames_only: bool) -> None:
        self._text, self._lang, self._lexicon = reading.clean.text, reading.lang, reading.lexicon
        self._by_short_form: dict[str, list[_FullName]] = defaultdict(list)
        self._by_initials: dict[str, str] = {}
        self._defined: set[str] = set()
        self.acronyms: dict[str, str] = {}
        wanted = {"PER": {Form.END}} if surnames_only else _FORMS
        for name, surface in zip(names, surfaces, strict=True):
            if name.leads and " " in surface:
                self._add(name, surface, wanted.get(name.type, set()))
                if not surnames_only:
                    self._by_initials.setdefault("".join(filter(str.isupper, _initials(surface))), surface)
        for name, long in zip(names, surfaces, strict=True):
            bracket = None if surnames_only else _BRACKETED.match(self._text, name.end)
            if bracket and name.leads and _abbreviates(short := bracket[1], long):
                self._by_initials[short.replace(".", "")] = long
                self.acronyms[long] = short
                self._defined.add(short)

    def _add(self, name: Name, surface: str, wanted: set[Form]) -> None:
        if wanted:
            text = self._without_opener(name, surface)
            parsed = self._parsed(name, text)
            full = _FullName(name.start, name.end, text, parsed, name.odds[PERSON] > _SURELY_PERSON)
            for key, form in short_forms(parsed).items():
                if form in wanted:
                    self._by_short_form[key].append(full)

    def of(self, name: Name, surface: str) -> LongForm | None:
        is_short = _ACRONYM.fullmatch(surface) or surface in self._defined
        if is_short and (long := self._by_initials.get(surface.replace(".", ""))):
            return LongForm(long)
        if not self._by_short_form or (surface.islower() and self._lexicon.word(surface).is_ordinary):
            return None
        own = self._parsed(name, self._without_opener(name, surface))
        found = self._by_short_form.get(key_of(own.bare), [])
        # The nearest before it, or else the first after it.
        at = bisect_right(found, name.start, key=attrgetter("start"))
        nearest = [*found[max(at - _NEAREST_TRIED, 0) : at][::-1], *found[at : at + _NEAREST_TRIED]]
        full = next((each for each in nearest if _may_stand_for(name, own, each.parsed)), None)
        if (
            not full or full.start <= name.start < full.end
        ):  # The latter is another reading of that very name.
            return None
        return LongForm(
            full.text, full.is_person, full.start < name.start or name.start < _OPENING_CHARACTERS
        )

    def _parsed(self, name: Name, text: str) -> ParsedName:
        parsed = parse(text, "PER" if name.titled else name.type, self._lang)
        gender = gender_by_title(self._text, name)
        return parsed._replace(gender=gender) if gender else parsed

    def _without_opener(self, name: Name, surface: str) -> str:
        """Without a small first word that only a sentence's start made capital."""
        first, _, rest = surface.partition(" ")
        is_small = name.opens_sentence and rest and first.lower() in self._lang.stop_words
        is_given_name = is_small and name.type == "PER" and self._lexicon.lists(first.lower()) & GIVEN_NAME
        return rest if is_small and not is_given_name else surface


def gender_by_title(text: str, name: Name) -> Gender:
    """Of a title just before the name, or at its start."""
    if not name.titled:
        return Gender.UNKNOWN
    before = text[max(name.start - _LONGEST_TITLE, 0) : name.start].split()[-1:]
    genders = (
        tables().titles.get(name_key(word)) for word in [*before, *text[name.start : name.end].split()[:1]]
    )
    return next(filter(None, genders), Gender.UNKNOWN)


def _may_stand_for(name: Name, own: ParsedName, full: ParsedName) -> bool:
    """A firm is not the man whose surname it bears. But a firm's first word often reads as a surname."""
    is_person = name.type == "PER" and (name.typed or name.titled)
    is_other_type = name.type in ("ORG", "LOC") if full.type == "PER" else is_person
    return not is_other_type and not conflict(own, full)


def _initials(surface: str) -> list[str]:
    return [word[0] for word in surface.split() if fold(word) not in tables().forms_of_address]


def _abbreviates(short: str, long: str) -> bool:
    letters = iter(fold(long))
    capitals = sum(map(str.isupper, short))
    return (
        2 <= capitals <= 10
        and " " not in short
        and " " in long
        and all(c in letters for c in name_key(short))
    )
