"""The spans of a sentence that are names in the KB, whatever a recogniser made of them."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import FULL_NAME, KINDS, WHOLE_NAME, NameKind
from denota.names.abbreviations import spelt_out
from denota.names.headings import natural_order
from denota.pipeline.recognize.features import Featurizer, Token
from denota.pipeline.recognize.meanings import Leader, Meanings, meanings_of
from denota.pipeline.recognize.tagging import Run
from denota.text.lexicon import GIVEN_NAME
from denota.text.normalize import name_key
from denota.text.tokens import Sentence, is_address

_LONGEST = 10
_LONGEST_INVERTED, _LONGEST_ABBREVIATED = 7, 5
_JOINERS = frozenset("-–&./,:")
_POSSESSIVES = ("'s", "’s", "'S", "’S")
_BEFORE_CODE = frozenset(",/-–(")
_SHORT_NAME = int(NameKind.ABBREVIATION | NameKind.CODE)


def known_runs(
    kb: KnowledgeBase, sentences: Sequence[tuple["KnownNames", Container[int]]]
) -> list[list[Run]]:
    """Each sentence comes with its settled tokens, after which no name starts or ends."""
    has_prefix = cache(kb.has_prefix)
    tried = [list(each.keys(settled, has_prefix)) for each, settled in sentences]
    meanings = meanings_of(kb, {key for own in tried for _, ends in own for _, key in ends})
    return [
        [*each.runs(own, meanings), *each.abbreviated()]
        for (each, _), own in zip(sentences, tried, strict=True)
    ]


_Keys = tuple[int, list[tuple[int, str]]]
"""A first token, and the last one and the key of each span from there that may be a name, the longest first."""


class KnownNames:
    def __init__(self, sentence: Sentence, features: Featurizer, kb: KnowledgeBase) -> None:
        self._words, self._lang, self._lexicon, self._kb = sentence.words, features.lang, features.lexicon, kb
        self._tokens = list(map(features.token, sentence.words))
        self._caseless = bool(features.casing(sentence.words, self._tokens))
        self._beginnings = list(self._find_beginnings())

    def keys(self, settled: Container[int], has_prefix: Callable[[str], bool]) -> Iterator[_Keys]:
        words, stop_words = self._words, self._lang.stop_words
        for first in self._beginnings:
            if first - 1 in settled:
                continue
            ends, key = [], ""
            for last, word in enumerate(words[first : first + _LONGEST], first):
                if word in _JOINERS:
                    continue
                if not word[0].isalnum() and word not in _POSSESSIVES:
                    break
                key += self._tokens[last].key
                if last in settled or (word in stop_words and last > first):
                    continue
                if not has_prefix(key):
                    break
                ends.append((last, key))
            yield first, ends[::-1]

    def runs(self, tried: list[_Keys], meanings: Mapping[str, Meanings]) -> Iterator[Run]:
        """The longest from each word on, but for those within another."""
        reach = -1
        for first, ends in tried:
            for last, key in ends:
                if last > reach and key in meanings and self._reads_as_name(first, last, meanings[key]):
                    yield first, last
                    # The text may as well have the name without its article, or two names and a comma.
                    if "," not in self._words[first:last] and not self._is_article(first):
                        reach = last
                        break

    def abbreviated(self) -> Iterator[Run]:
        """Those that open with a short form, and are known as they are spelt out."""
        for first in self._beginnings:
            if self._tokens[first].capital and self._tokens[first].key in self._lang.short_forms:
                for last in range(min(first + _LONGEST_ABBREVIATED, len(self._words)) - 1, first, -1):
                    words = self._words[first : last + 1]
                    readings = spelt_out(" ".join(words), self._lang) if self._tokens[last].capital else ()
                    if all(word[0].isalpha() for word in words) and any(
                        map(self._is_full_name, map("".join, readings))
                    ):
                        yield first, last
                        break

    def _is_full_name(self, name: str) -> bool:
        return bool((self._kb.named(name_key(name))[:, KINDS] & FULL_NAME).any())

    def inverted(self) -> Iterator[Run]:
        """`Surname, Given`: one that the KB has, or a given name as an index has it, at the start of a line."""
        words, tokens = self._words, self._tokens
        for comma in [at for at, word in enumerate(words[1:-1], 1) if word == ","]:
            if not (tokens[comma - 1].capital and tokens[comma + 1].capital):
                continue
            first, end = comma - 1, comma + 2
            while first and comma - first < 3 and tokens[first - 1].capital:
                first -= 1
            while end < min(len(words), comma + _LONGEST_INVERTED) and (
                tokens[end].capital or tokens[end].joins
            ):
                end += 1
            for last in range(end - 1, comma, -1):
                natural = natural_order(
                    f"{' '.join(words[first:comma])}, {' '.join(words[comma + 1 : last + 1])}"
                )
                if natural and self._is_full_name(natural):
                    yield first, last
                    break
            else:
                ends_entry = end == len(words) or not words[end][0].isalnum()
                if not first and ends_entry and self._lexicon.lists(tokens[comma + 1].key) & GIVEN_NAME:
                    yield first, end - 1

    def _find_beginnings(self) -> Iterator[int]:
        for at in [at for at, token in enumerate(self._tokens) if self._caseless or not token.plain]:
            word, token = self._words[at], self._tokens[at]
            could_begin = token.capital or self._caseless or _is_unusual(token)
            is_small = word.lower() in self._lang.stop_words and not (
                self._is_marked(at) or self._is_article(at)
            )
            if (
                could_begin
                and word[0].isalnum()
                and not is_address(word)
                and (not is_small or self._is_code(at))
            ):
                yield at

    def _is_marked(self, at: int) -> bool:
        """Whether the writer chose a capital here."""
        return self._tokens[at].capital and at > 0 and not self._caseless

    def _is_article(self, at: int) -> bool:
        """One with a capital, before another capital."""
        is_article = self._tokens[at].key in self._lang.articles and at + 1 < len(self._tokens)
        return is_article and self._tokens[at].capital and self._tokens[at + 1].capital

    def _is_code(self, at: int) -> bool:
        """Whether it is written as a region's short form after a town."""
        word = self._words[at]
        follows_name = at > 1 and self._words[at - 1] in _BEFORE_CODE and self._tokens[at - 2].capital
        return follows_name and ((word.isupper() and 1 < len(word) <= 4) or word[-1] == ".")

    def _reads_as_name(self, first: int, last: int, meanings: Meanings) -> bool:
        words, tokens = self._words[first : last + 1], self._tokens[first : last + 1]
        if first == last and meanings.kinds & _SHORT_NAME and self._is_code(first):
            return True
        is_piece = meanings.is_listed and first == last and words[0].istitle() and self._is_marked(first)
        if not (meanings.kinds & WHOLE_NAME or is_piece) or len("".join(words)) < (
            2 if words[0].isupper() else 3
        ):
            return False
        if not any(map(self._is_telling, words)):
            return False
        is_capitalised = tokens[0].capital and not self._caseless
        if first == last and is_capitalised and not tokens[0].known.is_ordinary:
            return True
        ends_as_name = words[-1] not in _POSSESSIVES and (tokens[-1].capital or words[-1].isdigit())
        if first < last and is_capitalised and ends_as_name and "," not in words:
            return True
        if first == last:
            is_own = is_piece or any(each.in_own_list for each in meanings.leaders)
            is_famous = any(each.is_well_known for each in meanings.leaders)
            return bool(
                is_own or (first and is_famous)
                if is_capitalised
                else _is_unusual(tokens[0]) and (is_own or is_famous)
            )
        return any(self._is_written_as(words, tokens, each) for each in meanings.leaders)

    def _is_telling(self, word: str) -> bool:
        lower = word.lower()
        return (
            lower not in self._lang.calendar
            and lower not in self._lang.stop_words
            and any(map(str.isalpha, word))
        )

    def _is_written_as(self, words: list[str], tokens: list[Token], leader: Leader) -> bool:
        if "," in words and leader.is_place and words[-1] not in _POSSESSIVES:
            return False  # A town and its region are two names.
        known_as: str = self._kb.card(leader.entity)["name"]
        if words[-1] in _POSSESSIVES:
            return known_as.replace("’", "'").find("'s") > 0
        if "," in words and "," not in known_as:
            return False
        if tokens[0].capital and (tokens[-1].capital or words[-1].isdigit()) and not self._caseless:
            return True
        if leader.in_own_list:
            return tokens[0].capital or self._caseless or any(map(_is_unusual, tokens))
        content = [
            word
            for word in known_as.split()
            if word not in self._lang.stop_words and word not in self._lang.particles
        ]
        if " " not in known_as:
            return False  # Keys have no spaces, so two words can spell another.
        if any(word.islower() for word in content):
            # Only its type tells a name with ordinary words from an article on a concept.
            return tokens[0].capital and not tokens[0].known.is_ordinary and leader.has_type
        return any(map(_is_unusual, tokens)) or (
            self._caseless and (tokens[0].capital or leader.is_well_known)
        )


def _is_unusual(token: Token) -> bool:
    """A word that is a name or nothing."""
    return token.known.is_name or (token.known.capitals == 0 and token.key.isalpha())
