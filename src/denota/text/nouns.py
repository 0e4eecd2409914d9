"""The type or kind of thing that a noun phrase names: "American rock band", "municipios de Soria"."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import product

from denota.text.languages import Language

_LONGEST_NOUN = 3  # in words
_LONGEST_PHRASE = 14
_STOPS = ".;:"
_ASIDE = re.compile(r" ?\([^()]*+\)")


def without_asides(text: str) -> str:
    """Without what stands in brackets, two deep."""
    return _ASIDE.sub("", _ASIDE.sub("", text))


def entries(words: str) -> list[str]:
    return [entry.replace("_", " ") for entry in words.split()]


def by_entry(lists: dict[str, str]) -> dict[str, str]:
    return {entry: kind for kind, words in lists.items() for entry in entries(words)}


def one_of(phrases: Iterable[str]) -> str:
    """A regular expression for the longest of these that ends with a word."""
    return rf"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True))) or '(?!)'})\b"


class Nouns:
    """Types are the keys of `lists`, where NONE stops a shorter match, as "role model" does "model".

    The nouns `of_people` have feminine forms too.
    """

    def __init__(self, lang: Language, lists: dict[str, str], of_people: Container[str] = ("PER",)) -> None:
        words = lang.wiki.kinds
        self._head_comes_last = words.head_comes_last
        self._ends = frozenset(words.phrase_ends.split())
        self._conjunctions = frozenset(words.conjunctions.split())
        self._modifiers = (
            frozenset(words.modifiers.split()) | lang.articles | set(words.indefinite_articles.split())
        )
        self._modifier_endings = tuple(words.modifier_endings.split())
        self._fictional = frozenset(words.fictional.split())
        listed = by_entry(lists)
        feminine = {
            form: kind
            for noun, kind in listed.items()
            if kind in of_people
            for form in _inflected(noun, words.feminine_endings.items())
        }
        self._singular = feminine | listed
        endings = [(singular, plural) for plural, singular in lang.plurals.items()]
        self._plural = {
            form: kind for noun, kind in self._singular.items() for form in self._plurals(noun, endings)
        }

    def __contains__(self, noun: str) -> bool:
        return noun in self._singular

    def _plurals(self, noun: str, endings: list[tuple[str, str]]) -> Iterator[str]:
        words = noun.split()
        if self._head_comes_last:
            return _inflected(noun, endings)
        # Adjectives agree with the head, and what follows a particle does not.
        rest = ([word, *_inflected(word, endings)] for word in words[1:])
        return map(" ".join, product(_inflected(words[0], endings), *rest))

    def type_of(self, phrase: str, *, plural: bool = False) -> str | None:
        words = phrase.lower().split(maxsplit=_LONGEST_PHRASE)[:_LONGEST_PHRASE]
        nouns = self._plural if plural else self._singular
        return (
            self._by_last_noun(words, nouns) if self._head_comes_last else self._by_first_noun(words, nouns)
        )

    def _by_first_noun(self, words: list[str], nouns: dict[str, str]) -> str | None:
        for at, word in enumerate(words):
            if word in self._modifiers or word[0].isdigit():
                continue
            words[at] = word.partition("-")[2] if word.partition("-")[0] in self._modifiers else word
            for size in range(_LONGEST_NOUN, 0, -1):
                if kind := nouns.get(" ".join(words[at : at + size]).rstrip(",.;:")):
                    is_fiction = not self._fictional.isdisjoint(
                        each.rstrip(",.") for each in words[at : at + 4]
                    )
                    return "MISC" if is_fiction else kind
            break
        return None

    def _by_last_noun(self, words: list[str], nouns: dict[str, str]) -> str | None:
        phrase: list[str] = []
        earlier = None  # the type of "actor", in "actor and voice of a generation"
        for word in words:
            if word in self._ends and phrase:
                break
            if word in self._conjunctions:
                earlier = earlier or self._at_end(phrase, nouns)
            elif word[-1] == ",":
                phrase.append(word[:-1])
                earlier = earlier or self._at_end(phrase, nouns)
            elif word[-1] in _STOPS and word.count(".") < 2:
                phrase.append(word[:-1])
                break
            elif phrase or word not in self._modifiers:
                phrase.append(word)
        kind = self._at_end(phrase, nouns) or (None if earlier in ("ORG", "MISC", "NONE") else earlier)
        return "MISC" if kind and not self._fictional.isdisjoint(phrase) else kind

    def _at_end(self, phrase: list[str], nouns: dict[str, str]) -> str | None:
        for end in range(len(phrase), 0, -1):
            last = phrase[end - 1]
            kind = (
                (end > 1 and nouns.get(f"{phrase[end - 2]} {last}"))
                or nouns.get(last)
                or nouns.get(last.rpartition("-")[2])
            )
            # "A film directed by" is still a film.
            if kind or not (last.endswith(self._modifier_endings) or last in self._modifiers):
                return kind
        return None


def _inflected(word: str, endings: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (word.removesuffix(old) + new for old, new in endings if word.endswith(old))
