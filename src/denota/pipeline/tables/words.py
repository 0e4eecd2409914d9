"""All that depends on a word alone, worked out once for each distinct word."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cache, lru_cache
from itertools import repeat
from operator import itemgetter

import numpy as np

from denota.names.tables import tables
from denota.support.arrays import Array
from denota.support.columns import Columns, column, strings
from denota.text.addresses import is_address
from denota.text.hashed import text_hashes
from denota.text.languages import Language
from denota.text.lexicon import NAME_STEP, ORDINARY_STEP, Lexicon
from denota.text.normalize import name_key

_REPEATS = re.compile(r"(.)\1+")
_PLAIN_FORMS = str.maketrans("“”«»‘’`—123456789\0", '""""\'\'\'–000000000?')


class Trait(IntFlag):
    # How it is written.
    WORD = auto()  # it starts with a letter or a digit
    LETTERED = auto()  # it starts with a letter
    CAPITALISED = auto()
    TITLE_CASE = auto()
    UPPER_CASE = auto()
    LOWER_CASE = auto()
    NUMBER = auto()
    ABBREVIATED = auto()  # it ends in a stop of its own
    ADDRESS = auto()
    # How other texts write it.
    ORDINARY = auto()
    PLAIN = auto()  # ordinary, and in lower case here
    USUALLY_NAME = auto()
    UNUSUAL = auto()  # a name or nothing
    # The language's lists that have it, in any case.
    STOP_WORD = auto()
    ARTICLE = auto()
    PARTICLE = auto()
    CONJUNCTION = auto()
    WITHIN = auto()
    CALENDAR = auto()
    HONORIFIC = auto()
    SHORT_FORM = auto()
    TRADE = auto()
    CALLING = auto()
    LEGAL_FORM = auto()  # of any country, and written as one
    # Marks.
    COMMA = auto()
    HYPHEN = auto()
    DASH = auto()
    SLASH = auto()
    AMPERSAND = auto()
    STOP = auto()
    COLON = auto()
    CLAUSE_END = auto()
    OPENING = auto()
    CLOSING = auto()
    QUOTE = auto()
    POSSESSIVE = auto()

    JOINER = ARTICLE | PARTICLE | HYPHEN | AMPERSAND  # may stand between the capitalised words of a name


def has(traits: Array, any_of: Trait) -> Array:
    return np.asarray(traits & any_of.value != 0)


_MARKS = {
    Trait.COMMA: ",",
    Trait.HYPHEN: "-",
    Trait.DASH: "–",
    Trait.SLASH: "/",
    Trait.AMPERSAND: "&",
    Trait.STOP: ".",
    Trait.COLON: ":",
    Trait.CLAUSE_END: ". ; : ! ?",
    Trait.OPENING: "( \" ' “ ‘ «",
    Trait.CLOSING: ") \" ' ” ’ »",
    Trait.QUOTE: "\" ' “ ‘ « ” ’ »",
    Trait.POSSESSIVE: "'s ’s",
}
_OF_FIRST_LETTER = {Trait.WORD: str.isalnum, Trait.LETTERED: str.isalpha, Trait.CAPITALISED: str.isupper}
_OF_WHOLE_WORD: dict[Trait, Callable[[str], bool]] = {
    Trait.TITLE_CASE: str.istitle,
    Trait.UPPER_CASE: str.isupper,
    Trait.LOWER_CASE: str.islower,
    Trait.NUMBER: str.isdigit,
}


@dataclass(frozen=True)
class Words(Columns):
    text: Array
    key: Array  # its `name_key`
    length: Array
    traits: Array
    exact: Array  # a hash, as are the next two
    lower: Array  # with all digits alike, and all quotation marks
    shape: Array  # Xx for Lisbon, and X.X. for U.S.
    lexicon: Array  # the fields of the lexicon's `Word`
    lists: Array  # the lexicon's lists of names that hold it

    @property
    def capitals(self) -> Array:
        """How usually other texts capitalise it, in the lexicon's steps. 0 for an unknown word."""
        return self.lexicon[:, 0]


def lower_form(word: str) -> str:
    return word.lower() if word.isalpha() else word.lower().translate(_PLAIN_FORMS)


def describe(lang: Language, lexicon: Lexicon, texts: list[str]) -> Words:
    keys = [word.lower() if word.isascii() and word.isalpha() else name_key(word) for word in texts]
    known = lexicon.words(texts)
    return Words(
        text=strings(texts),
        key=strings(keys),
        length=column(len, texts, np.uint8),
        traits=_traits(texts, keys, known[:, 0], lang),
        exact=text_hashes(texts),
        lower=text_hashes(map(lower_form, texts)),
        shape=text_hashes(map(_shape, map(str.translate, texts, repeat(_CLASSES)))),
        lexicon=known,
        lists=lexicon.lists_each(keys),
    )


def _traits(texts: list[str], keys: list[str], capitals: Array, lang: Language) -> Array:
    first_letters = list(map(itemgetter(0), texts))
    holds = {trait: column(test, first_letters) for trait, test in _OF_FIRST_LETTER.items()}
    holds |= {trait: column(test, texts) for trait, test in _OF_WHOLE_WORD.items()}
    is_ordinary = (capitals > 0) & (capitals <= ORDINARY_STEP)
    holds |= {
        Trait.ABBREVIATED: holds[Trait.LETTERED] & np.array([word[-1] == "." for word in texts], bool),
        Trait.ADDRESS: column(is_address, texts),
        Trait.ORDINARY: is_ordinary,
        Trait.PLAIN: is_ordinary & ~holds[Trait.CAPITALISED],
        Trait.USUALLY_NAME: capitals >= NAME_STEP,
        Trait.UNUSUAL: (capitals >= NAME_STEP) | ((capitals == 0) & column(str.isalpha, keys)),
        Trait.LEGAL_FORM: holds[Trait.CAPITALISED] & np.fromiter(map(_is_legal_form, texts, keys), bool),
    }
    by_lower, by_key = _listed(lang)
    traits = np.fromiter(map(by_lower.get, map(str.lower, texts), repeat(0)), np.int64)
    traits |= np.fromiter(map(by_key.get, keys, repeat(0)), np.int64)
    return np.asarray(traits | np.array([trait.value for trait in holds]) @ np.array(list(holds.values())))


def _is_legal_form(word: str, key: str) -> bool:
    """S.A. and SA are, and Sá is not."""
    known = tables()
    is_word = key in known.forms_that_are_words and word.istitle() and word.isalpha()
    return key in known.legal_form_words and not is_word


@cache
def _listed(lang: Language) -> tuple[dict[str, int], dict[str, int]]:
    """The traits of words in lower case, and those of keys, which have no accent and no stop."""
    in_lower_case: dict[Trait, Iterable[str]] = {
        Trait.STOP_WORD: lang.stop_words,
        Trait.ARTICLE: lang.articles,
        Trait.PARTICLE: lang.particles,
        Trait.CONJUNCTION: lang.conjunctions,
        Trait.WITHIN: lang.within_words,
        Trait.CALENDAR: lang.calendar,
        Trait.TRADE: lang.trades,
        Trait.CALLING: lang.wiki.kinds.nouns.get("PER", "").split(),
        **{trait: marks.split() for trait, marks in _MARKS.items()},
    }
    keys: dict[Trait, Iterable[str]] = {Trait.HONORIFIC: lang.honorifics, Trait.SHORT_FORM: lang.short_forms}
    return _by_word(in_lower_case), _by_word(keys)


def _by_word(lists: dict[Trait, Iterable[str]]) -> dict[str, int]:
    traits: dict[str, int] = defaultdict(int)
    for trait, words in lists.items():
        for word in words:
            traits[word] |= trait.value
    return dict(traits)


class _Classes(dict[int, str]):
    """For `str.translate`: each character as X, x, 0 or itself."""

    def __missing__(self, code: int) -> str:
        letter = chr(code).translate(_PLAIN_FORMS)
        return self.setdefault(
            code,
            "X" if letter.isupper() else "x" if letter.isalpha() else "0" if letter.isdigit() else letter,
        )


_CLASSES = _Classes()


@lru_cache(5000)
def _shape(classes: str) -> str:
    return _REPEATS.sub(r"\1\1" if len(classes) < 4 else r"\1", classes)[:6]
