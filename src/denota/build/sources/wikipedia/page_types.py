"""A page's type, guessed from its title, short description, first sentence or categories.

A stored type overrides the recogniser's, so every rule gives None where it is unsure.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from denota.build.sources.wikipedia.proper_names import proper_names
from denota.kb.schema import TYPES
from denota.text.languages import language
from denota.text.nouns import Nouns, by_entry, entries, one_of, without_asides

_SENTENCE_END = re.compile(r"\b[^\W\dA-Z]{4,30}+\. |\n")
_NAME_OR_NUMBER = re.compile(r"[ -][A-ZÀ-Þ]|\d")
_YEAR_IN_BRACKETS = re.compile(r"[^()]{1,100}+\([^()]*\d{4}")
_OPENING = 500


class PageTypes:
    def __init__(self, lang: str) -> None:
        self._lang = language(lang)
        self._wiki, words = self._lang.wiki, self._lang.wiki.kinds
        self._nouns = Nouns(self._lang, words.nouns)
        self._names = proper_names(lang)
        self._noun_type = lru_cache(50_000)(self._nouns.type_of)
        self._starts, self._ends = by_entry(words.title_starts), by_entry(words.title_ends)
        self._first_words = {entry.split()[0] for entry in self._starts}
        self._last_words = {entry.split()[-1] for entry in self._ends}
        self._links = frozenset(words.phrase_ends.split())
        self._callings = frozenset(entries(words.callings))
        self._born = tuple(f"{word} " for word in entries(words.born))
        self._birth_year = re.compile(rf"\b{one_of(entries(words.born))}(?: \w\w)? \d")
        self._born_aside = re.compile(rf"[^(]{{1,80}}+\({one_of(entries(words.born))}[^()]*+\)(?= \w)")
        self._indefinite = frozenset(words.indefinite_articles.split())
        self._copula = re.compile(
            rf" {one_of(entries(words.copulas))} (?P<one_of>{one_of(entries(words.one_of))})?"
        )
        self._lists_meanings = tuple(self._wiki.disambiguation_descriptions)

    def is_disambiguation(self, title: str, description: str | None) -> bool:
        return title.endswith(self._wiki.disambiguation_suffix) or (
            description is not None and description.lower().startswith(self._lists_meanings)
        )

    def type_of(self, title: str, description: str | None) -> str | None:
        """Of a page whose text is not at hand."""
        name, qualifier = _split(title)
        kind = description and self._by_description(name, description)
        if not kind:
            kind = (
                self._by_qualifier(qualifier) or self._by_head_word(name) or self._by_names(name, qualifier)
            )
            # A person's description would nearly always have said so.
            if kind == "PER" and description and not _NAME_OR_NUMBER.search(description):
                return None
        return kind if kind in TYPES and not self.is_disambiguation(title, description) else None

    def type_of_article(self, title: str, text: str, categories: Sequence[str]) -> str | None:
        name, qualifier = _split(title)
        kind = (
            self._by_qualifier(qualifier)
            or self.type_of_sentence(title, text)
            or self._by_head_word(name)
            or self._by_categories(name, categories)
        )
        if not kind and _YEAR_IN_BRACKETS.match(text[:_OPENING]):
            kind = self._by_names(name, qualifier)
        return kind if kind in TYPES else None

    def type_of_phrase(self, phrase: str) -> str | None:
        """Of what is called "radio station", say."""
        kind = self._noun_type(phrase)
        return kind if kind in TYPES else None

    def type_of_sentence(self, title: str, text: str) -> str | None:
        """By what the text's first sentence says that the subject is."""
        opening = without_asides(text[:_OPENING])
        copula = self._copula.search(opening)
        name = _split(title)[0].partition(", ")[0]
        if not copula or not name.strip():
            return None
        subject, said = opening[: copula.start()], opening[copula.end() :].partition("\n")[0]
        kind = self._nouns.type_of(said, plural=bool(copula["one_of"]))
        born = self._born_aside.match(text, 0, _OPENING)
        if kind != "MISC" and born and self._copula.match(text, born.end()):
            kind = "PER"
        if kind not in TYPES or _SENTENCE_END.search(subject):
            return None
        words, first = name.split(), subject.partition(" ")[0].lower()
        if first in self._indefinite and first != words[0].lower():
            return None
        if kind == "PER":
            # The lead has a person's full name, and an article only before an office or a trade.
            fits = self._may_be_person(name) and first not in self._lang.articles
            is_subject = any(word in subject for word in words if word[0].isupper())
        else:
            fits = self._by_head_word(name) != "NONE"
            is_subject = words[0].lower() in subject.lower()
        return kind if fits and is_subject and (kind == "MISC" or self._is_proper(words, text)) else None

    def _is_proper(self, words: list[str], text: str) -> bool:
        """A title always has a capital, which a common noun loses inside a sentence."""
        if len(words) > 1 and not " ".join(words[1:]).islower():
            return True
        return f" {words[0].lower()} " not in text[: 4 * _OPENING] and words[0].lower() not in self._nouns

    def _by_description(self, name: str, description: str) -> str | None:
        phrase, _, aside = description.partition("(")
        kind = "PER" if aside.startswith(self._born) else self._noun_type(phrase)
        if kind is None or kind == "MISC":
            return kind
        if kind == "PER" and not self._may_be_person(name):
            return "NONE"
        # "Large human settlement" describes a common noun, and "Town in Kent" a name.
        is_named = (
            _NAME_OR_NUMBER.search(name)
            or _NAME_OR_NUMBER.search(description)
            or self._names.is_name(phrase.partition(" ")[0])
        )
        return kind if is_named else None

    def _may_be_person(self, name: str) -> bool:
        """Not "Stunt performer", nor "Mayor of London"."""
        words = name.split()
        if words and self._ends.get(words[-1]) == "ORG":  # which may well be a "steel producer"
            return False
        if len(words) > 2 and not self._links.isdisjoint(words[1:3]) and "," not in name:
            return self._noun_type(name) != "PER"
        return not (words and words[-1].islower()) and name.lower() not in self._nouns

    def _by_categories(self, name: str, categories: Sequence[str]) -> str | None:
        """Categories also hold what is merely related to their members, so one is not enough."""
        votes = Counter(self._noun_type(category, plural=True) for category in categories)
        del votes[None]
        if not votes or name.rpartition(" ")[2].islower():
            return None
        kind, count = votes.most_common(1)[0]
        is_clear = count >= 2 and count >= 0.75 * votes.total()
        return kind if is_clear and (kind != "PER" or self._may_be_person(name)) else None

    def _by_qualifier(self, qualifier: str) -> str | None:
        # In "(The Lion King)", the noun is part of a name.
        if not qualifier or qualifier in self._callings or qualifier.istitle():
            return None
        return "PER" if self._birth_year.search(qualifier) else self._noun_type(qualifier)

    def _by_head_word(self, name: str) -> str | None:
        words = name.partition(", ")[0].split()
        if len(words) < 2:
            return None
        by_end = self._by_end(words) if words[-1] in self._last_words else None
        return by_end or (self._by_start(words) if words[0] in self._first_words else None)

    def _by_end(self, words: list[str]) -> str | None:
        kind = self._ends.get(" ".join(words[-2:])) or self._ends.get(words[-1])
        if not self._links.isdisjoint(words):
            # "History of Yale University" is no university, and nor is "University of Windsor Stadium".
            return "NONE" if kind == "LOC" and self._by_start(words) == "ORG" else None
        if kind == "LOC" and (
            words[0].lower() in self._lang.articles or words[-2].lower() in self._lang.particles
        ):
            return "NONE"  # "The Frozen River", "Jan Van Dam"
        is_common_noun = kind != "MISC" and words[-1].islower() and not self._names.is_name(words[0])
        return None if is_common_noun else kind

    def _by_start(self, words: list[str]) -> str | None:
        for size in range(min(3, len(words) - 1), 0, -1):
            if kind := self._starts.get(" ".join(words[:size])):
                is_common_noun = kind in ("PER", "ORG", "LOC") and " ".join(words[1:]).islower()
                return None if is_common_noun else kind
        return None

    def _by_names(self, name: str, qualifier: str) -> str | None:
        name, comma, after = name.partition(", ")
        if comma:
            if self._names.is_region(after.rpartition(", ")[2]) or self._by_head_word(after) == "LOC":
                return None if self._is_topic(name) else "LOC"
            # "Charles, 2nd Duke of Richmond"
            return (
                "PER"
                if self._noun_type(after) == "PER" and self._names.is_name(name.partition(" ")[0])
                else None
            )
        if qualifier and qualifier not in self._callings:
            # A country in brackets also tells parties, ministries and ships apart.
            is_placed = self._names.is_region(qualifier, countries=False)
            return (
                "LOC" if is_placed and not self._is_topic(name) and not self._names.is_person(name) else None
            )
        return "PER" if self._names.is_person(name) else None

    def _is_topic(self, name: str) -> bool:
        """As "Education in Paris" is, and "Newcastle upon Tyne" is not."""
        words = name.split()
        return not self._links.isdisjoint(words) and not self._names.is_name(words[0])


def _split(title: str) -> tuple[str, str]:
    """The name and its qualifier."""
    name, bracket, qualifier = title.rpartition(" (")
    return (name, qualifier[:-1]) if bracket and title[-1] == ")" else (title, "")
