"""What kind of thing an entity is, within its type: a politician, a company, a river.

It is read from words that every KB stores, so an old one has kinds too. No kind is better than a wrong one.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from denota.kb.schema import Level
from denota.text.languages import language, language_codes
from denota.text.nouns import Nouns, entries, one_of, without_asides

KINDS = {
    "PER": (
        *("politician", "athlete", "artist", "writer", "scientist"),
        *("businessperson", "military", "religious", "royal"),
    ),
    "ORG": (
        *("company", "government", "party", "school", "team"),
        *("media", "band", "international", "association"),
    ),
    "LOC": ("country", "region", "settlement", "facility", "natural"),
    "MISC": ("work", "event", "product", "language", "people"),
}
_OF_LEVEL: dict[int, str] = {
    Level.TOWN: "settlement",
    Level.CAPITAL: "settlement",
    Level.DISTRICT: "region",
    Level.REGION: "region",
}
_OPENING, _LONGEST_SHORT_DESCRIPTION, _MOST_OCCUPATIONS = 500, 120, 6
_SENTENCE_END = re.compile(r"(?<=[a-zà-ÿ]{4})\. |\n")


class KindReader:
    """Of one language."""

    def __init__(self, code: str) -> None:
        lang = language(code)
        words, nouns = lang.wiki.kinds, lang.kinds.nouns
        self._nouns = {
            entity_type: Nouns(lang, {kind: nouns.get(kind, "") for kind in kinds}, of_people=KINDS["PER"])
            for entity_type, kinds in KINDS.items()
        }
        self._copula = re.compile(
            rf" {one_of(entries(words.copulas))} (?P<one_of>{one_of(entries(words.one_of))})?"
        )
        self._next_occupation = re.compile(rf", | {one_of([*lang.conjunctions, 'e'])} ")
        self._clause_end = re.compile(rf"[;:]| {one_of(entries(lang.kinds.clause_starts))} ")

    def of_phrase(self, entity_type: str, phrase: str, *, plural: bool = False) -> str | None:
        """Such as "American rock band"."""
        kind = self._nouns[entity_type].type_of(phrase, plural=plural)
        return kind if kind in KINDS[entity_type] else None

    def of_description(self, entity_type: str, description: str) -> str | None:
        """A short one, or an article's opening."""
        opening = without_asides(description[:_OPENING])
        if copula := self._copula.search(opening):
            if _SENTENCE_END.search(opening, 0, copula.start()):
                return None
            said = opening[copula.end() :]
        elif len(opening) <= _LONGEST_SHORT_DESCRIPTION:
            said = opening
        else:
            return None
        said, plural = _SENTENCE_END.split(said, 1)[0], bool(copula and copula["one_of"])
        if entity_type != "PER":
            return self.of_phrase(entity_type, said, plural=plural)
        occupations = self._next_occupation.split(self._clause_end.split(said, 1)[0])[:_MOST_OCCUPATIONS]
        kinds = [kind for each in occupations if (kind := self.of_phrase("PER", each, plural=plural))]
        # A politician's earlier trades come first: "um economista, professor e político".
        return "politician" if "politician" in kinds else next(iter(kinds), None)

    def of_title(self, entity_type: str, title: str) -> str | None:
        """By its qualifier, or by a body's name. Other names mislead: Rio Branco is a city."""
        name, _, qualifier = title.removesuffix(")").partition(" (")
        by_qualifier = self.of_phrase(entity_type, qualifier) if qualifier else None
        return by_qualifier or (self.of_phrase("ORG", name) if entity_type == "ORG" else None)

    def of_categories(self, entity_type: str, categories: Sequence[str]) -> str | None:
        """Categories also hold what is merely related to their members, so one is not enough."""
        votes = Counter(filter(None, (self.of_phrase(entity_type, each, plural=True) for each in categories)))
        kind, count = next(iter(votes.most_common(1)), (None, 0))
        return kind if count >= 2 and count >= 0.75 * votes.total() else None


kind_reader = cache(KindReader)


def kind_of(
    card: Mapping[str, Any], title: str, entity_type: str | None, level: int, lang: str | None
) -> str | None:
    """`lang` is the likeliest language of the card. A gazetteer's is English, under a wiki of any."""
    if level == Level.COUNTRY:
        return "country"
    if kind := card.get("kind") or _OF_LEVEL.get(level):
        return str(kind)
    if not entity_type:
        return None
    description = card.get("description") or ""
    for reader in map(kind_reader, dict.fromkeys([lang, "en"] if lang else language_codes())):
        if kind := reader.of_description(entity_type, description) or reader.of_title(entity_type, title):
            return kind
    return None
