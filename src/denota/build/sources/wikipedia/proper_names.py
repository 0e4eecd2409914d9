"""What a language's lexicon knows of the words in a title."""

from functools import cache, cached_property, lru_cache

from denota.models.archive import load_archive
from denota.text.languages import language
from denota.text.lexicon import COUNTRY, GIVEN_NAME, REGION, SURNAME, Lexicon
from denota.text.normalize import name_key

_LIKE = 3  # of the lexicon's 0 to 4
_LONGEST_NAME = 5


class ProperNames:
    def __init__(self, lang: str) -> None:
        self._lang = language(lang)
        self._not_given = frozenset(self._lang.wiki.kinds.not_given_names.split())
        self._particles = self._lang.particles - self._lang.loose_particles - self._lang.articles
        self.is_name = lru_cache(50_000)(self._is_name)
        self._lists = lru_cache(50_000)(lambda name: self._lexicon.lists(name_key(name)))
        self._is_given_name = lru_cache(200_000)(self._may_start_name)
        self._is_surname = lru_cache(200_000)(self._may_end_name)

    @cached_property
    def _lexicon(self) -> Lexicon:
        path = self._lang.recognizer_path
        return Lexicon(load_archive(path, "recogniser")[1]) if path.exists() else Lexicon.of({}, {})

    def is_region(self, name: str, *, countries: bool = True) -> bool:
        lists = self._lists(name) if name[:1].isupper() else 0
        return countries if lists & COUNTRY else bool(lists & REGION)

    def is_person(self, name: str) -> bool:
        """A given name, then names, initials and particles."""
        words = name.split()
        if not 1 < len(words) <= _LONGEST_NAME or not self._is_given_name(words[0]):
            return False
        for word in words[1:-1]:
            if not (word in self._particles or self._is_surname(word) or self._is_given_name(word)):
                return False
        return self._is_surname(words[-1])

    def _is_name(self, word: str) -> bool:
        """Whether it has its capital inside sentences too."""
        return word[:1].isupper() and self._lexicon.word(word).is_name

    def _may_start_name(self, word: str) -> bool:
        if word in self._not_given:
            return False
        known = self._lexicon.word(word)
        if not known.is_name and known.capitals:
            return False
        return known.person >= (_LIKE if self._lists(word) & GIVEN_NAME else 5)

    def _may_end_name(self, word: str) -> bool:
        if not word[0].isupper() or not word[-1].isalpha() or word.isupper():
            return len(word) == 2 and word[0].isupper() and word[1] == "."
        known = self._lexicon.word(word)
        if not known.capitals:
            return True
        if known.is_name and max(known.organisation, known.place) < _LIKE:
            return True
        return known.person >= _LIKE and bool(self._lists(word) & SURNAME)


proper_names = cache(ProperNames)
