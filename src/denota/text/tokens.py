"""Sentences and tokens, with their offsets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from denota.languages import Language

_LONGEST_SENTENCE = 300
# Text with longer lines than this was not wrapped, so each of its line breaks was meant.
_WIDEST_WRAP = 120
_ENDINGS = frozenset([".", "!", "?", "…", "..."])
_CAPITAL = "[A-ZÀ-ÖØ-Þ]"


@dataclass(slots=True)
class Sentence:
    words: list[str]
    starts: list[int]

    def end(self, token: int) -> int:
        return self.starts[token] + len(self.words[token])


@cache
def token_pattern(lang: Language) -> re.Pattern[str]:
    abbreviations = "|".join([*sorted(re.escape(word.title()) for word in lang.abbreviations), "EE", "UU"])
    openers = "|".join(sorted(re.escape(word.title()) for word in lang.stop_words))
    return re.compile(
        rf"""
        (?=\S)(
        [A-Z]?+[a-z]++(?=[\s,]) | ,                       # most tokens, quickly
        | (?:https?://|www\.)\S++
        | [\w.+-]{{1,64}}+@\w[\w.-]*+
        | (?:[^\W\d_]\.){{2,8}}+(?:[A-Z]\b)?              # U.S.A.
        | {_CAPITAL}\.{_CAPITAL}(?:[a-z]{{1,2}}\.|\b)     # W.Va., U.K
        | {_CAPITAL}\.(?=\s*+(?:{_CAPITAL}|[,)]))(?!\s*+(?:{openers})\s)  # an initial
        | (?:{abbreviations})\.
        | {_CAPITAL}[a-z]{{1,4}}\.(?=,)
        | \d++(?:[.,:/]\d++)++
        | ['’][sS]\b
        | \w++(?:(?:['’](?![sS]\b)|&)\w++)*+
        | \.\.\.
        | \S
        )""",
        re.X,
    )


def sentences(text: str, lang: Language) -> Iterator[Sentence]:
    pattern = token_pattern(lang)
    for block_start, block_end in _blocks(text, lang):
        pieces = pattern.split(text[block_start:block_end])  # spaces and tokens in turn
        words, starts = pieces[1::2], list(accumulate(map(len, pieces), initial=block_start))[1:-1:2]
        first = 0
        for at in [*(at for at, word in enumerate(words[:-1]) if word[-1] in ".!?…"), len(words) - 1]:
            if at == len(words) - 1 or _ends_sentence(words, first, at, lang):
                for piece in range(first, at + 1, _LONGEST_SENTENCE):
                    end = min(piece + _LONGEST_SENTENCE, at + 1)
                    yield Sentence(words[piece:end], starts[piece:end])
                first = at + 1


def _ends_sentence(words: list[str], first: int, at: int, lang: Language) -> bool:
    mark, following = words[at], words[at + 1]
    if mark not in _ENDINGS:  # an abbreviation
        return following.istitle() and _opens(following, lang)
    # A short word is an abbreviation sooner than a sentence, or than its end among capitals: "FC. PORTO".
    short = mark == "." and at > first and len(words[at - 1]) <= 3
    if short and (
        at == first + 1 or (words[at - 1].isupper() and following.isupper() and len(following) > 3)
    ):
        return False
    return following not in _ENDINGS and not following[0].islower() and following not in '"”»)'


def _opens(word: str, lang: Language) -> bool:
    """Whether a capitalised word can only be the start of a sentence."""
    return word.lower() in lang.stop_words and word.lower() not in lang.particles - lang.articles


def _blocks(text: str, lang: Language) -> Iterator[tuple[int, int]]:
    """Stretches of text between the line breaks that are not mere wraps."""
    lines = text.split("\n")
    wrapped = max(map(len, lines)) <= _WIDEST_WRAP
    start = position = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        position += len(line) + 1
        if not _runs_on(line, following.lstrip(), wrapped, lang):
            yield start, position - 1
            start = position


def _runs_on(line: str, following: str, wrapped: bool, lang: Language) -> bool:
    words = line[-_WIDEST_WRAP:].split()
    if not words or not following:
        return False
    if words[-1] in lang.stop_words or (following[0].islower() and line.rstrip()[-1] not in ".!?"):
        return True
    opener = following[:30].split()[0]
    if not wrapped or not opener[0].isalpha() or _opens(opener, lang):
        return False
    # A list of names or a signature has no ordinary words on either line.
    return any(word.islower() for word in words) or (len(words) > 5 and line.isupper())
