"""From a sentence's tags to the first and last token of each name."""

from collections.abc import Callable, Iterator

from denota.recognize.features import Featurizer
from denota.text.lexicon import GIVEN_NAME

Run = tuple[int, int]

_CLOSING = {")": "(", '"': '"', "”": "“", "»": "«"}


class Spans:
    """`chance_outside` gives the probability that a token is in no name."""

    def __init__(
        self, words: list[str], tags: list[str], features: Featurizer, chance_outside: Callable[[int], float]
    ) -> None:
        self._words, self._tags, self._features, self._chance_outside = words, tags, features, chance_outside

    def __iter__(self) -> Iterator[Run]:
        runs: list[Run] = []
        for first, last in self._tagged():
            if runs and self._hyphenated(runs[-1], first):
                runs[-1] = runs[-1][0], last
            else:
                runs += self._split(first, last) if last - first > 1 else [(first, last)]
        return filter(None, map(self._trimmed, runs))

    def _tagged(self) -> Iterator[Run]:
        words, tags, at = self._words, self._tags, 0
        while at < len(tags):
            first = at
            at += 1
            if tags[first] != "O":
                while at < len(tags) and tags[at][0] in "IL" and tags[at - 1][0] in "BI":
                    at += 1
                yield first, at - 1
            elif words[first][0].isupper() and self._is_undecided(first):
                while at < len(tags) and tags[at] == "O" and words[at][0].isupper():
                    at += 1
                yield first, at - 1

    def _is_undecided(self, at: int) -> bool:
        """The best path passes over a likely name when its chance is split between the types."""
        return not self._features.token(self._words[at]).known.is_ordinary and self._chance_outside(at) < 0.5

    def _hyphenated(self, before: Run, first: int) -> bool:
        """Jean-Paul Martin is one person, and Hitler-Stalin two."""
        if before[1] != first - 2 or self._words[first - 1] != "-" or not self._tags[first].endswith("PER"):
            return False
        lists = self._features.lexicon.lists(self._features.token(self._words[before[1]]).key)
        return before[0] == before[1] and self._tags[before[0]].endswith("PER") and bool(lists & GIVEN_NAME)

    def _split(self, first: int, last: int) -> Iterator[Run]:
        """Two names with a verb between them are not one."""
        words, lang = self._words, self._features.lang
        for at in range(first + 1, last):
            between_capitals = words[at - 1][0].isupper() and words[at + 1][0].isupper()
            token = self._features.token(words[at])
            if (
                between_capitals
                and token.plain
                and len(words[at]) > 3
                and words[at] not in lang.stop_words
                and not token.joins
            ):
                yield first, at - 1
                first = at + 1
        yield first, last

    def _trimmed(self, run: Run) -> Run | None:
        """Without stray punctuation, and never a mere date or number."""
        (first, last), words, lang = run, self._words, self._features.lang
        is_person = self._tags[first].endswith("PER")
        while first <= last and not words[first][0].isalnum():
            first += 1
        while first <= last and _is_loose_end(words[first : last + 1], is_person):
            last -= 1
        for word in words[first : last + 1]:
            lettered = word.isalpha() or word.lower() != word.upper()
            if lettered and (is_person or not (word.lower() in lang.calendar or word in lang.stop_words)):
                return first, last
        return None


def _is_loose_end(words: list[str], is_person: bool) -> bool:
    if words[-1].lower() in ("'s", "’s"):
        return is_person
    return not words[-1][0].isalnum() and _CLOSING.get(words[-1]) not in words[:-1]
