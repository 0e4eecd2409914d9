"""Words as hashed stems, so that no vocabulary has to be built, stored or extended."""

import re
import threading
import zlib
from collections.abc import Iterable
from functools import cache

import numpy as np
import Stemmer

from denota.errors import DenotaError
from denota.support.arrays import Array
from denota.text.languages import language
from denota.text.normalize import fold

WINDOW = 25
"""Words on either side of a name that make its context."""

_WORD = re.compile(r"\w+")
_CACHED_WORDS = 60_000


def text_hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


class Terms(dict[str, int]):
    """Maps a word to its term, which is 0 for a stop word."""

    def __init__(self, stem_lang: str, text_lang: str) -> None:
        name = language(stem_lang).stemmer
        if name and name not in Stemmer.algorithms():
            raise DenotaError(
                f"The language {stem_lang} names the stemmer {name!r}. Use one of {', '.join(Stemmer.algorithms())}."
            )
        self._stem = Stemmer.Stemmer(name, 0).stemWord if name else str
        self._stemmer_lock = threading.Lock()
        self._stop_words = language(stem_lang).stop_words | language(text_lang).stop_words

    def __missing__(self, word: str) -> int:
        if len(self) > _CACHED_WORDS:
            self.clear()
        # A token such as O'Neill is several words to a KB, and the longest stands for them.
        lower = (word if word.isalnum() else max(_WORD.findall(word), key=len, default="")).lower()
        term = 0
        if len(lower) > 1 and lower not in self._stop_words:
            # Accents go first, so that a word gives one term with them or without.
            with self._stemmer_lock:
                term = text_hash(self._stem(lower if lower.isascii() else fold(lower)))
        self[word] = term
        return term

    def of(self, text: str) -> Array:
        return self.around(text, ())[0]

    def around(self, text: str, offsets: Iterable[int]) -> tuple[Array, Array]:
        """The text's terms, and how many of them precede each of the ascending character offsets."""
        words: list[str] = []
        positions = []
        previous = 0
        for offset in offsets:
            words += _WORD.findall(text, previous, offset)
            positions.append(len(words))
            previous = offset
        words += _WORD.findall(text, previous)
        terms = np.fromiter(map(self.__getitem__, words), np.uint32, len(words))
        return terms, np.array(positions, np.int64)


@cache
def terms_for(stem_lang: str, text_lang: str) -> Terms:
    """Text is stemmed as the KB was, whatever its own language, or shared names would not match."""
    return Terms(stem_lang, text_lang)
