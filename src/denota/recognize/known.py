"""Find the names that the KB knows well where the CRF missed them, or saw only a part."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from denota.kb.schema import ENTITY, FULL_NAME, KINDS, Level, NameKind, type_name
from denota.kb.store import KnowledgeBase
from denota.recognize.features import Featurizer, Token
from denota.recognize.names import Name, certain
from denota.support.cancel import checkpoint
from denota.text.language import Language
from denota.text.tokens import Sentence

_LONGEST = 8
_WELL_LINKED = 4
_LARGE_TOWN = 200_000
_JOINERS = frozenset("-&./")
_POSSESSIVES = ("'s", "’s", "'S", "’S")
_DEMONYM = int(NameKind.DEMONYM)
_UNTYPED = (0.1, 0.1, 0.1, 0.5)


def with_known_names(
    found: list[Name], sentences: Sequence[Sentence], features: Featurizer, lang: Language, kb: KnowledgeBase
) -> list[Name]:
    """Names never overlap. A known name replaces the CRF's only by holding all of it."""
    ends = [name.end for name in found]
    replaced: set[int] = set()
    added = []
    for sentence in sentences:
        checkpoint()
        scan = _Scan(sentence, features, lang, kb)
        resume = 0
        for first in scan.beginnings():
            start = sentence.starts[first]
            at = bisect_right(ends, start)
            if first < resume or (at < len(found) and found[at].start < start):
                continue
            covered = found[at].end if at < len(found) and found[at].start == start else start
            for last, entity, kinds in scan.longest_first(first, covered):
                end = sentence.end(last)
                beyond = bisect_right(ends, end)
                if (beyond == len(found) or found[beyond].start >= end) and (
                    name := scan.name(first, last, entity, kinds, joins=beyond - at > 1)
                ):
                    replaced.update(range(at, beyond))
                    added.append(name)
                    resume = last + 1
                    break
    kept = [name for at, name in enumerate(found) if at not in replaced]
    return sorted(kept + added, key=lambda name: name.start)


class _Scan:
    def __init__(self, sentence: Sentence, features: Featurizer, lang: Language, kb: KnowledgeBase) -> None:
        self._sentence, self._words, self._lang, self._kb = sentence, sentence.words, lang, kb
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

    def longest_first(self, first: int, covered: int) -> list[tuple[int, int, int]]:
        """The last token, the entity and the kinds of each full name that starts here and goes past `covered`."""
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
            if token.plain and not self._caseless and self._tokens[first].capital:
                # After a capital, a name has no ordinary words but the small ones.
                if token.joins or word in self._lang.stop_words:
                    continue
                break
            if self._sentence.end(last) > covered:
                postings = self._kb.named(key)
                if len(postings) and postings[0, KINDS] & (FULL_NAME | _DEMONYM):
                    matches.append((last, int(postings[0, ENTITY]), int(postings[0, KINDS])))
                elif not len(postings) and not self._kb.has_prefix(key):
                    break
        return matches[::-1]

    def name(self, first: int, last: int, entity: int, kinds: int, *, joins: bool) -> Name | None:
        """A name that `joins` several of the CRF's need not be a famous one."""
        words = self._words[first : last + 1]
        lowered = [word.lower() for word in words if any(map(str.isalpha, word))]
        if (
            all(word in self._lang.calendar or word in self._lang.stop_words for word in lowered)
            or words[-1] in self._lang.stop_words
            or len("".join(words)) < 3
            or (first == last and self._tokens[first].known.is_ordinary and not self._is_marked(first))
        ):
            return None
        facts = self._kb.facts(np.array([entity]))[0]
        is_own = facts["listed"] and facts["level"] == Level.NONE
        if not (is_own or joins or _is_famous(facts)) or not self._reads_as_name(
            first, last, self._kb.entity(entity).name, is_own
        ):
            return None
        kind = type_name(facts["type"])
        if not kinds & FULL_NAME:  # a demonym
            kind = "MISC"
            if not self._tokens[first].known.is_name:
                return None
        return Name(
            self._sentence.starts[first],
            self._sentence.end(last),
            certain(kind) if kind else _UNTYPED,
            first == 0,
        )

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


def _is_famous(facts: np.void) -> bool:
    if facts["listed"]:
        return bool(facts["level"] >= Level.COUNTRY or facts["population"] >= _LARGE_TOWN)
    return bool(facts["links"] + facts["mentions"] >= _WELL_LINKED)
