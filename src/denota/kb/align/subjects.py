"""What an article, a link target or an entry says of where it lies, in a gazetteer's terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from denota.kb.align.gazetteer import Gazetteer, GazetteerPlace
from denota.kb.described import described_words, term_counts
from denota.kb.hashed import word_hashes
from denota.kb.implied import base_name
from denota.kb.layer import Layer
from denota.kb.schema import ENTITY, LINKS, fact_getter
from denota.support.recent import Recent
from denota.text.languages import language
from denota.text.normalize import fold, name_key

_SENTENCE_END = re.compile(r"(?<=[a-z]{2})\. ")
_ASIDE = re.compile(r"\([^()]*(?:\)|$)|\[[^][]*\]|/[^/ ]+/")
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_AREA_NAME = 4  # words
_SUBJECT_FACTS = fact_getter("type", "links", "lat", "lon", "outside", "from_list")


@dataclass(frozen=True)
class Subject:
    row: int
    name: str
    qid: str | None
    type: int
    links: int
    lat: float
    lon: float
    is_outside: bool
    is_entry: bool
    regions: list[str]  # the parts of its title's qualifier: Texas in `Paris, Texas`, but also `band`
    kinds: list[str]  # and the words of those that name a kind of place, as in `Victoria (state)`
    description: str
    said_to_be: list[str]  # the kinds of place in its description's first sentence
    hashed_words: frozenset[int]  # where a packed KB withholds the text that described it

    @property
    def is_said_to_be_place(self) -> bool:
        return bool(self.type or self.kinds or self.said_to_be)


class SubjectReader:
    def __init__(self, layer: Layer, gazetteer: Gazetteer) -> None:
        self._layer, self._gazetteer, self._lang = layer, gazetteer, language(layer.stems)
        self._kinds: Recent[str, bool] = Recent(100_000)

    def subject(self, row: int) -> Subject:
        card, key = self._layer.card(row), self._layer.id(row)
        kind, links, lat, lon, is_outside, is_entry = _SUBJECT_FACTS(
            self._layer.facts(np.array([row])).item()
        )
        title = key if not is_entry and key.startswith(card["name"]) else card["name"]
        name = base_name(title, "LOC")
        regions, kinds = [], []
        for part in filter(None, map(str.strip, re.split("[,()]", title[len(name) :]))):
            if self._names_a_kind(part):
                kinds += part.lower().split()
            else:
                regions.append(part)
        description = card.get("description", "")
        for _ in range(3):  # Asides nest.
            description = _ASIDE.sub("", description)
        opening = filter(str.islower, _WORD.findall(_SENTENCE_END.split(description)[0]))
        said_to_be = list(filter(self._is_kind, opening))
        hashed = described_words(card) if "contexts" in card and "description" not in card else frozenset()
        facts = kind, links, lat, lon, is_outside, is_entry
        return Subject(row, name, card.get("qid"), *facts, regions, kinds, description, said_to_be, hashed)

    def _names_a_kind(self, qualifier: str) -> bool:
        """`U.S. state` does. With a capital, the word is a part of some name: `United States Navy`."""
        words = qualifier.split()
        common = filter(str.islower, words) if words[1:] else [qualifier.lower()]
        return any(map(self._is_kind, common)) and not self._gazetteer.areas_called(qualifier)

    def unit_in(self, words: Iterable[str]) -> str | None:
        """Town, district or region."""
        return next((self._lang.units[word] for word in map(fold, words) if word in self._lang.units), None)

    def _is_kind(self, word: str) -> bool:
        if (is_kind := self._kinds.get(word)) is None:
            endings = self._lang.plurals.items()
            forms = [word, *(word.removesuffix(many) + one for many, one in endings if word.endswith(many))]
            is_kind = not self._lang.place_words.isdisjoint(forms) or bool(self.unit_in(forms))
            self._kinds.keep(word, is_kind)
        return is_kind

    def areas_in_description(self, subject: Subject) -> set[int]:
        """Not by its own name alone: every text on Athens has a name of Athens County."""
        words, areas = _WORD.findall(subject.description), set()
        for at, word in enumerate(words):
            if word.islower():  # as demonyms are in some languages
                for size in 1, 2:
                    areas.update(self._gazetteer.areas_of_demonym(" ".join(words[at : at + size])))
                continue
            for end in range(at + 1, min(at + _LONGEST_AREA_NAME, len(words)) + 1):
                # A code such as IN is only ever in capitals.
                if not words[end - 1].islower() and (len(word) > 3 or word.isupper() or end > at + 1):
                    found = self._gazetteer.areas_called(phrase := " ".join(words[at:end]))
                    areas.update(found if found and name_key(phrase) != name_key(subject.name) else ())
        return areas

    def areas_among(self, words: frozenset[int], places: Iterable[GazetteerPlace]) -> set[int]:
        """The places' holders whose name's words are all among the hashed ones."""
        names = {
            area.row: word_hashes(self._gazetteer.title(area.row)) for each in places for area in each.holders
        }
        return {area for area, name in names.items() if name and name <= words}

    def areas_around_links(self, subject: Subject, places: Iterable[GazetteerPlace]) -> set[int]:
        """The places' holders that the words around the links to it name, beside its own name."""
        if not subject.links:
            return set()
        own = frozenset(term_counts(self._layer.stems, [subject.name, *subject.kinds]).keys.tolist())
        around = own.union(self._layer.bags("context", np.array([subject.row])).keys.tolist())
        areas = {area.row for each in places for area in each.holders}
        return {
            area
            for area in areas
            if any(name <= around and not name <= own for name in self._gazetteer.name_terms(area))
        }

    def is_common_word(self, subject: Subject) -> bool:
        """Whether most links to it are in lower case."""
        if not subject.links:
            return False
        postings = self._layer.spelled(subject.name.lower())
        return bool(2 * postings[postings[:, ENTITY] == subject.row, LINKS].sum() > subject.links)
