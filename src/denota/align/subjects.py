"""What an article, a link target or an entry says of where it lies, in a gazetteer's terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from denota.kb.described import described_words, term_counts
from denota.kb.hashed import word_hashes
from denota.kb.implied import base_name
from denota.kb.layer import Layer
from denota.kb.schema import ENTITY, LINKS, Level
from denota.languages import language
from denota.support.arrays import Array
from denota.support.recent import Recent
from denota.text.normalize import fold, name_key

_SENTENCE_END = re.compile(r"(?<=[a-z]{2})\. ")
_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]|/[^/ ]+/")
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Subject:
    row: int
    facts: np.void
    name: str
    regions: list[str]  # the parts of its title's qualifier: Texas in `Paris, Texas`, but also `band`
    kinds: list[str]  # and the words of those that name a kind of place, as in `Victoria (state)`
    description: str
    said_to_be: list[str]  # the kinds of place in its description's first sentence
    hashed_words: frozenset[int]  # where a packed KB withholds the text that described it


class SubjectReader:
    def __init__(self, layer: Layer, gazetteer: Layer) -> None:
        self._layer, self._gazetteer, self._lang = layer, gazetteer, language(layer.stems)
        self._areas: Recent[str, list[int]] = Recent(100_000)

    def subject(self, row: int) -> Subject:
        facts, card = self._layer.facts(np.array([row]))[0], self._layer.card(row)
        is_page = not facts["from_list"] and self._layer.id(row).startswith(card["name"])
        title = self._layer.id(row) if is_page else card["name"]
        name = base_name(title, "LOC")
        regions, kinds = [], []
        for part in filter(None, map(str.strip, re.split("[,()]", title[len(name) :]))):
            if any(map(self._is_kind, part.lower().split())) and not self.areas_called(part):
                kinds += part.lower().split()
            else:
                regions.append(part)
        description = card.get("description", "")
        for _ in range(3):  # Asides nest.
            description = _ASIDE.sub("", description)
        opening = filter(str.islower, _WORD.findall(_SENTENCE_END.split(description)[0]))
        said_to_be = list(filter(self._is_kind, opening))
        hashed_words = frozenset() if "description" in card else described_words(card)
        return Subject(row, facts, name, regions, kinds, description, said_to_be, hashed_words)

    def unit_in(self, words: Iterable[str]) -> str | None:
        """Town, district or region."""
        return next((self._lang.units[word] for word in map(fold, words) if word in self._lang.units), None)

    def _is_kind(self, word: str) -> bool:
        endings = self._lang.plurals.items()
        forms = [word, *(word.removesuffix(plural) + one for plural, one in endings if word.endswith(plural))]
        return not self._lang.place_words.isdisjoint(forms) or bool(self.unit_in(forms))

    def areas_called(self, name: str) -> list[int]:
        key = name_key(name)
        if (areas := self._areas.get(key)) is None:
            rows = self._gazetteer.named(key)[:, ENTITY]
            is_area = self._gazetteer.facts(rows)["level"] >= Level.DISTRICT
            areas = self._areas.keep(key, rows[is_area].tolist())
        return areas

    def areas_in(self, text: str) -> list[int]:
        words = _WORD.findall(text)
        phrases = (words[at : at + size] for at in range(len(words)) for size in (1, 2, 3, 4))
        # Demonyms are in lower case in some languages, but a code such as IN is only ever in capitals.
        kept = (phrase for phrase in phrases if len(phrase[0]) > 3 or phrase[0].isupper() or len(phrase) > 1)
        return [area for phrase in kept for area in self.areas_called(" ".join(phrase))]

    def areas_among(self, words: frozenset[int], ancestors: Array) -> list[int]:
        """Those whose name's words are all among the hashed ones."""
        areas = np.unique(ancestors[ancestors >= 0])
        names = map(word_hashes, self._gazetteer.titles(areas))
        return [area for area, name in zip(areas.tolist(), names, strict=True) if name and name <= words]

    def is_common_word(self, subject: Subject) -> bool:
        """Whether most links to it are in lower case."""
        postings = self._layer.spelled(subject.name.lower())
        return bool(2 * postings[postings[:, ENTITY] == subject.row, LINKS].sum() > subject.facts["links"])

    def named_around_links(self, row: int, ancestors: Array) -> Array:
        """Whether the words around the links to it have all of each ancestor's name, beside its own."""
        areas, slot = np.unique(np.maximum(ancestors, 0), return_inverse=True)
        names = term_counts(self._layer.stems, self._gazetteer.titles(areas))
        names = names.where(~np.isin(names.keys, self._layer.bags("title", np.array([row])).keys))
        missing = ~np.isin(names.keys, self._layer.bags("context", np.array([row])).keys)
        is_named = (np.bincount(names.rows, missing, len(areas)) == 0) & (names.sizes() > 0)
        return np.asarray(is_named[slot.reshape(ancestors.shape)] & (ancestors >= 0))
