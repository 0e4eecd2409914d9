"""Find the names that the KB knows well where a recogniser missed them, or saw only a part."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import FULL_NAME, KINDS, Level, NameKind, type_name
from denota.kb.search import leading
from denota.link.shapes import Name, certain
from denota.recognize.features import Featurizer, Token
from denota.support.arrays import Array
from denota.support.cancel import checkpoint
from denota.text.tokens import Sentence

_LONGEST = 8
_WELL_LINKED = 4
_LARGE_TOWN = 200_000
_JOINERS = frozenset("-&./")
_POSSESSIVES = ("'s", "’s", "'S", "’S")
_DEMONYM = int(NameKind.DEMONYM)
_UNTYPED = (0.1, 0.1, 0.1, 0.5)


def with_known_names(
    found: list[Name], sentences: Sequence[Sentence], features: Featurizer, kb: KnowledgeBase
) -> list[Name]:
    """In the order of the text. A known name replaces found ones only by holding all of them."""
    found = sorted(found, key=lambda name: (name.start, -name.end))
    ends = list(accumulate((name.end for name in found), max))  # Another recogniser's names may nest.
    replaced: set[int] = set()
    added = []
    for sentence in sentences:
        checkpoint()
        scan = _Scan(sentence, features, kb)
        resume = 0
        for first in scan.beginnings():
            start = sentence.starts[first]
            at = bisect_right(ends, start)
            if first < resume or (at < len(found) and found[at].start < start):
                continue
            covered = found[at].end if at < len(found) and found[at].start == start else start
            for last, postings in scan.longest_first(first, covered):
                end = sentence.end(last)
                beyond = bisect_right(ends, end)
                if (beyond == len(found) or found[beyond].start >= end) and (
                    name := scan.name(first, last, postings, joins=beyond - at > 1)
                ):
                    replaced.update(range(at, beyond))
                    added.append(name)
                    resume = last + 1
                    break
    kept = [name for at, name in enumerate(found) if at not in replaced]
    return sorted(kept + added, key=lambda name: name.start)


class _Scan:
    def __init__(self, sentence: Sentence, features: Featurizer, kb: KnowledgeBase) -> None:
        self._sentence, self._words, self._lang, self._kb = sentence, sentence.words, features.lang, kb
        self._tokens = list(map(features.token, sentence.words))
        self._caseless = bool(features.casing(sentence.words, self._tokens))

    def beginnings(self) -> Iterator[int]:
        for at in [at for at, token in enumerate(self._tokens) if self._caseless or not token.plain]:
            word, token = self._words[at], self._tokens[at]
            could_begin = token.capital or self._caseless or _is_unusual(token)
            if (
                could_begin
                and word[0].isalnum()
                and (self._is_marked(at) or word.lower() not in self._lang.stop_words)
            ):
                yield at

    def _is_marked(self, at: int) -> bool:
        """Whether the writer chose a capital here."""
        return self._tokens[at].capital and at > 0 and not self._caseless

    def longest_first(self, first: int, covered: int) -> list[tuple[int, Array]]:
        """The last token and the postings of each name that starts here and goes past `covered`."""
        matches = []
        key = ""
        for last in range(first, min(first + _LONGEST, len(self._words))):
            word = self._words[last]
            token = self._tokens[last]
            if word in _JOINERS:
                continue
            if not word[0].isalnum() and word not in _POSSESSIVES:
                break
            key += token.key
            if (
                token.plain
                and word not in _POSSESSIVES
                and not self._caseless
                and self._tokens[first].capital
            ):
                # After a capital, a name has no ordinary words but the small ones.
                if token.joins or word in self._lang.stop_words:
                    continue
                break
            if self._sentence.end(last) > covered:
                postings = self._kb.named(key)
                if len(postings):
                    matches.append((last, postings))
                elif not self._kb.has_prefix(key):
                    break
        return matches[::-1]

    def name(self, first: int, last: int, postings: Array, *, joins: bool) -> Name | None:
        """A name that `joins` several found ones need not be well known."""
        words = self._words[first : last + 1]
        lowered = [word.lower() for word in words if any(map(str.isalpha, word))]
        if (
            all(word in self._lang.calendar or word in self._lang.stop_words for word in lowered)
            or words[-1] in self._lang.stop_words
            or len("".join(words)) < 3
            or (first == last and self._tokens[first].known.is_ordinary and not self._is_marked(first))
        ):
            return None
        if not (postings[:, KINDS] & (FULL_NAME | _DEMONYM)).any():
            return None
        # What the name means first of all in a wiki, in a gazetteer or in the user's list.
        postings, all_facts = leading(self._kb, postings, 1)
        for (entity, _, kinds, _), facts in zip(postings.tolist(), all_facts, strict=True):
            is_own = bool(facts["in_own_list"])
            if (
                (kinds & FULL_NAME or (kinds & _DEMONYM and self._tokens[first].known.is_name))
                and (is_own or joins or _is_well_known(facts))
                and self._reads_as_name(first, last, self._kb.card(entity)["name"], is_own)
            ):
                kind = type_name(facts["type"]) if kinds & FULL_NAME else "MISC"
                odds = certain(kind) if kind else _UNTYPED
                return Name(self._sentence.starts[first], self._sentence.end(last), odds, first == 0)
        return None

    def _reads_as_name(self, first: int, last: int, known_as: str, is_own: bool) -> bool:
        words, tokens = self._words[first : last + 1], self._tokens[first : last + 1]
        if words[-1] in _POSSESSIVES and not known_as.endswith(_POSSESSIVES):
            return False
        if first == last:
            return _is_unusual(tokens[0]) or (is_own and self._is_marked(first))
        content = [
            word for word in known_as.split() if word not in self._lang.particles | self._lang.stop_words
        ]
        if not is_own and any(word.islower() for word in content):
            return False  # an article on a concept
        if (
            len(content) < 2
            and not any(token.capital for token in tokens[1:])
            and words[-1] not in _POSSESSIVES
        ):
            return False  # "a Roma" is not "Aroma"
        as_written = tokens[-1].capital or words[-1] in _POSSESSIVES or words[-1].isdigit()
        return (tokens[0].capital and as_written) or self._caseless or any(map(_is_unusual, tokens))


def _is_unusual(token: Token) -> bool:
    """A word that is a name or nothing."""
    return token.known.is_name or (token.known.capitals == 0 and token.key.isalpha())


def _is_well_known(facts: np.void) -> bool:
    is_large = int(facts["level"]) >= Level.COUNTRY or (facts["level"] and facts["population"] >= _LARGE_TOWN)
    return bool(is_large or (not facts["from_list"] and facts["links"] + facts["mentions"] >= _WELL_LINKED))
