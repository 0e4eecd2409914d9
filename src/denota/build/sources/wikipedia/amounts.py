"""Populations and areas, as editors write them in an infobox."""

import html
import math
import re

from denota.build.sources.wikipedia.inline import InlineTemplates
from denota.text.languages import language
from denota.text.nouns import one_of

_NUMBER = r"(?:\d{1,3}+(?:[ '’]\d{3}(?!\d)){1,4}+|\d{1,12}+)(?:[.,]\d{1,12}+){0,6}+"
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_MARKUP = re.compile(
    r"\[\[[^\[\]|]*+\||\[(?:http|//)[^\[\]]*+\]|<sup>\[?\d\]?</sup>|</?(?!br)\w[^<>]*+>|''++|[\[\]]"
)
_ASIDE = re.compile(r"\([^()]*+\)")
_SQUARED = re.compile(r"(?<=[mi])<sup>2</sup>")
_KM2 = {"km2": 1, "m2": 1e-6, "ha": 0.01, "mi2": 2.589988, "sqmi": 2.589988, "sq mi": 2.589988}
_JOINED = re.compile(r" (?:\w{1,3} )?")  # as in "2 million and 300 thousand"
_LONGEST = 300


class Amounts:
    def __init__(self, lang: str) -> None:
        self._wiki = wiki = language(lang).wiki
        self._inline = InlineTemplates(lang)
        self._km2 = _KM2 | wiki.area_units
        month = one_of(language(lang).calendar)
        self._date = re.compile(
            rf"\b(?:\d{{4}}-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.]\d{{4}}|(?:\d\d?\S{{0,2}} (?:\w\w )?)?{month}"
            rf"(?: \d\d?\b,?)?(?: \w\w)? \d{{4}})\b"
        )
        # A village may well have 1850 people. That is no year where it stands first, or after its own date.
        self._count = re.compile(rf"(?:\d{{4}}: |; ?)?(?=\d{{4}}(?!:|\)| {one_of(wiki.year_words)}))")
        range_end = rf"(?<!19\d\d)(?<!20\d\d) ?(?:[-–—]|{one_of(wiki.range_words)}) ?{_NUMBER}"
        self._amount = re.compile(
            rf"(?<![\w#])(?P<number>{_NUMBER})(?P<range>{range_end})?"
            rf"(?: ?(?P<unit>{one_of(self._km2)})|(?P<scales>(?: ?{one_of(wiki.number_words)})*+)"
            r"(?P<other> ?%|\.?[ºª°]|(?:st|nd|rd|th)\b| ?[a-z.]{0,12} ?/ ?(?:km|sq|mi))?)"
        )

    def population(self, value: str) -> float | None:
        found = self._main_amount(value)
        if found is None or found["unit"]:
            return None
        people = parse_number(found["number"], self._wiki.decimal_mark, whole=not found["scales"])
        if not found["scales"]:
            return people if people.is_integer() else None
        return round(people * self._scale(found))

    def area(self, value: str, field_unit: float) -> float | None:
        """In km². A unit in the value counts for more than the field's."""
        found = self._main_amount(value)
        if found is None:
            return None
        size = parse_number(found["number"], self._wiki.decimal_mark, whole=False)
        return size * self._scale(found) * self._km2.get(found["unit"], field_unit)

    def _scale(self, amount: re.Match[str]) -> float:
        return math.prod(self._wiki.number_words.get(word, 1) for word in (amount["scales"] or "").split())

    def _main_amount(self, value: str) -> re.Match[str] | None:
        """The first that is no date, rank, share or density."""
        text = html.unescape(self._inline.expand(value)[:_LONGEST]).lower()
        text = _MARKUP.sub("", _SQUARED.sub("2", text)).replace("²", "2")
        text = self._date.sub(";", " ".join(_ASIDE.sub(";", text).split()))
        amounts = [each for each in self._amount.finditer(text) if not each["other"]]
        sure = [each for each in amounts if not _YEAR.fullmatch(each[0])]
        if not sure and (count := self._count.match(text)):
            sure = [each for each in amounts if each.start() == count.end()]
        if not sure or sure[0]["range"]:
            return None
        goes_on = (
            sure[0]["scales"] and len(sure) > 1 and _JOINED.fullmatch(text, sure[0].end(), sure[1].start())
        )
        return None if goes_on else sure[0]


def parse_number(number: str, decimal_mark: str, *, whole: bool) -> float:
    """Editors write both raw numbers and their language's own form. `whole` says that 41.200 is no fraction."""
    *groups, last = re.split("[.,]", re.sub("[ '’]", "", number))
    marks = re.findall("[.,]", number)
    if not marks:
        return float(last)
    lone_mark_groups = len(last) == 3 and (whole or marks[0] not in (".", decimal_mark))
    grouping = marks[-1] == marks[0] if len(marks) > 1 else lone_mark_groups
    return float("".join(groups) + ("" if grouping else ".") + last)
