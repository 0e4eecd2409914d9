"""Sentences and tokens, with their offsets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from denota.text.addresses import ADDRESS
from denota.text.addresses import is_address as is_address
from denota.text.languages import Language

_LONGEST_SENTENCE = 300
# Text with longer lines than this was not wrapped, so each of its line breaks was meant.
_WIDEST_WRAP = 120
_ENDINGS = frozenset([".", "!", "?", "…", "..."])
_CAPITAL = "[A-ZÀ-ÖØ-Þ]"
_CONSONANTS = "bcdfghjklmnpqrstvwxz"
_VERSUS = ("v.", "vs.")
# What parts the cells of a table. Justified text has two spaces anywhere, and a wrapped line may be indented.
_GAP = re.compile(r"\||(?<=\S)(?:[ ]{0,2}\t|[ ]{3})[ \t]*+(?=\S)")
_LINE_MARK = re.compile(r"[ \t]*+(?:(#{1,6})|[-*+•>])[ \t]")


@dataclass(slots=True)
class Sentence:
    words: list[str]
    starts: list[int]

    def end(self, token: int) -> int:
        return self.starts[token] + len(self.words[token])


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(map(re.escape, words))) or '(?!)'})"


def _abbreviation(lang: Language) -> str:
    """A pattern for the words whose full stop is their own, without that stop."""
    known = lang.abbreviations
    never_words = {word for word in known if word in lang.honorifics or set(word) <= set(_CONSONANTS)}
    regions = {
        short[:-1] for place in lang.places.values() for short in place.abbreviations if short.endswith(".")
    }
    return rf"""
        {_any_of(map(str.title, known))} | EE | UU | vs?
        | [{_CONSONANTS.upper()}][{_CONSONANTS}]{{1,4}}                     # Mtn., Cd.
        | {_any_of(map(str.upper, known))}(?=\.[ ]{_CAPITAL}{{2}})          # ST. LOUIS
        | {_any_of(never_words)}(?=\.[ ]?[^\W\d])                           # o dr. Silva
        | (?i:{_any_of(lang.before_numbers)})(?=\.[ ]?[\dº])                # No. 5
        | (?:(?<=,\s)|(?<=[(-])){_any_of(regions | set(map(str.upper, regions)))}  # Jackson, Miss.
        | {_CAPITAL}[a-z]{{1,4}}(?=\.,)
    """


@cache
def token_pattern(lang: Language) -> re.Pattern[str]:
    openers, particles = _any_of(map(str.title, lang.stop_words)), _any_of(lang.particles)
    return re.compile(
        rf"""
        (?=\S)(
        [A-Z]?+[a-z]++(?=[\s,]) | [,()":;-] | \w++(?=[\s);"]|,\D) | \.(?!\S)  # most tokens, quickly
        | [A-Za-z][a-z]{{6,}}+(?=\.\s)
        | {ADDRESS}
        | (?=\w{{1,6}}+\.)(?:
            (?:[^\W\d_]\.){{2,8}}+(?:[A-Z]\b)?            # U.S.A.
            | {_CAPITAL}\.{_CAPITAL}(?:[a-z]{{1,3}}\.|\b)   # W.Va., U.K
            | {_CAPITAL}\.(?=\s*+(?:(?:{particles}\s)?{_CAPITAL}|[,)]))(?!\s*+{openers}\s)  # an initial
            | (?:{_abbreviation(lang)})\.[ºª]?
        )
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
    for block_start, block_end in _cells(text, lang):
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
        return mark not in _VERSUS and following.istitle() and _opens(following, lang)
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


def _cells(text: str, lang: Language) -> Iterator[tuple[int, int]]:
    """Stretches of text that no name crosses, without the sign of a heading or of a list's item."""
    has_gaps = "\t" in text or "   " in text or "|" in text
    for start, end in _blocks(text, lang):
        if mark := _LINE_MARK.match(text, start, end):
            start = mark.end()
        for gap in _GAP.finditer(text, start, end) if has_gaps else ():
            if gap[0].strip(" ") or not _is_within_phrase(gap, lang):
                yield start, gap.start()
                start = gap.end()
        yield start, end


def _is_within_phrase(gap: re.Match[str], lang: Language) -> bool:
    """No cell ends in "of" or starts with "de", so such spaces only fill a line."""
    text, (start, end) = gap.string, gap.span()
    before, after = text[max(start - 20, 0) : start].split()[-1], text[end : end + 20].split()[0]
    return before in lang.stop_words or after in lang.stop_words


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


def _are_rows(line: str, following: str) -> bool:
    return "\t" in line.strip() or ("   " in line.strip() and "   " in following.rstrip())


def _runs_on(line: str, following: str, wrapped: bool, lang: Language) -> bool:
    words = line[-_WIDEST_WRAP:].split()
    if not words or not following:
        return False
    if ((mark := _LINE_MARK.match(line)) and mark[1]) or _are_rows(line, following):
        return False
    if words[-1] in lang.stop_words or (following[0].islower() and line.rstrip()[-1] not in ".!?"):
        return True
    opener = following[:30].split()[0]
    if not wrapped or not opener[0].isalpha() or _opens(opener, lang):
        return False
    # A list of names or a signature has no ordinary words on either line.
    return any(word.islower() for word in words) or (len(words) > 5 and line.isupper())
