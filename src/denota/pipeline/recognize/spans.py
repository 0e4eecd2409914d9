"""The spans that a sentence's tags suggest: the first guesses, their runners-up, and their pieces and unions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from denota.names.numbers import roman
from denota.names.tables import form_key, tables
from denota.pipeline.recognize.features import Featurizer
from denota.pipeline.recognize.tagging import Placed, Run, Tagging
from denota.pipeline.shapes import Odds, Offer
from denota.text.normalize import name_key
from denota.text.tokens import Sentence, is_address

# A span with less chance is hardly ever chosen, unless the KB knows it.
_LEAST_FIRST_GUESS, _LEAST_RUNNER_UP = 0.04, 0.18
_LONGEST_ENDING = 6
_CLOSING = {")": "(", '"': '"', "”": "“", "»": "«"}


@dataclass(slots=True)
class Guess:
    """A proposed span, until it is a `Name`."""

    chance: float
    odds: Odds
    offers: int = 0
    leads: bool = False


def guesses(tagging: Tagging, features: Featurizer) -> list[dict[Run, Guess]]:
    """For each sentence. The likeliest spans that do not overlap are its first guesses."""
    chances: dict[Placed, float] = defaultdict(float)
    for number, run, chance in tagging.runs(_LEAST_FIRST_GUESS / 2):
        if kept := trimmed(tagging.sentences[number].words, run, features):
            chances[number, kept] += chance
    likely = [span for span, chance in chances.items() if chance >= _LEAST_FIRST_GUESS]
    likely.sort(key=chances.__getitem__, reverse=True)
    found: list[dict[Run, Guess]] = [{} for _ in tagging.sentences]
    taken: dict[int, set[int]] = defaultdict(set)
    for (number, run), (_, odds) in zip(likely, tagging.weigh(likely), strict=True):
        tokens, chance = range(run[0], run[1] + 1), min(chances[number, run], 1.0)
        if sum(odds) > 0.5 and taken[number].isdisjoint(tokens):
            taken[number].update(tokens)
            found[number][run] = Guess(chance, odds, int(Offer.FIRST_GUESS), leads=True)
        elif chance >= _LEAST_RUNNER_UP:
            found[number][run] = Guess(chance, odds, int(Offer.RUNNER_UP))
    return found


def trimmed(words: list[str], run: Run, features: Featurizer) -> Run | None:
    """Without stray punctuation, and never an address, a number or mere small words."""
    first, last = run
    if first <= last and words[first].istitle() and all(map(str.isalpha, words[first : last + 1])):
        return run  # as most are
    while first <= last and not words[first][0].isalnum():
        first += 1
    while first <= last and _is_loose_end(words[first : last + 1]):
        last -= 1
    inside = words[first : last + 1]
    has_content = any(word.lower() != word.upper() or word.isalpha() for word in inside) and not all(
        word in features.lang.stop_words for word in inside
    )
    return (first, last) if has_content and not any(map(is_address, inside)) else None


def _is_loose_end(words: list[str]) -> bool:
    return (
        not words[-1][-1].isalnum()
        and not words[-1][0].isalnum()
        and _CLOSING.get(words[-1]) not in words[:-1]
    )


def pieces(sentence: Sentence, run: Run, features: Featurizer) -> Iterator[Run]:
    """What lies between the places where two names may have run together."""
    (first, last), words, lang = run, sentence.words, features.lang
    ends, starts = [], [first]
    for at in range(first + 1, last + 1):
        word = words[at]
        is_verb = len(word) > 3 and features.token(word).plain and not features.token(word).joins
        if not word[0].isalnum() or word.lower() in lang.conjunctions or is_verb:
            ends.append(at - 1)
            starts.append(at + 1)
        elif sentence.starts[at] - sentence.end(at - 1) > 1:
            ends.append(at - 1)
            starts.append(at)
    if ends:
        between = zip(starts, [*ends, last], strict=True)
        sides = (
            side
            for end, start in zip(ends, starts[1:], strict=True)
            for side in ((first, end), (start, last))
        )
        for piece in dict.fromkeys([*between, *sides] if len(ends) < 4 else between):
            if (kept := trimmed(words, piece, features)) and not words[kept[0]].islower():
                yield kept


def unions(sentence: Sentence, runs: list[Run]) -> Iterator[Run]:
    """Of neighbours with a hyphen or an abbreviation between them, and of a name with the number that it is given."""
    words = sentence.words
    for (first, last), (following, end) in pairwise([*runs, (len(words) + 2, 0)]):
        joint = words[last + 1] if last + 2 < len(words) else ""
        is_hyphen = joint == "-" and sentence.starts[last + 2] - sentence.end(last) == 1
        is_abbreviation = len(joint) > 1 and joint[0].isalpha() and joint[-1] == "."
        if following == last + 2 and (is_hyphen or is_abbreviation):
            yield first, end
        elif is_abbreviation and words[last + 2].isdigit():
            yield first, last + 2


def with_endings(sentence: Sentence, runs: list[Run]) -> Iterator[Run]:
    """Each with the number, generation or legal form that follows it, without which it may be another's name."""
    words = sentence.words
    for first, last in runs:
        end = last
        for at in range(last + 1, min(last + 1 + _LONGEST_ENDING, len(words))):
            if _is_ending(words[at], words[at - 1]):
                end = at
            elif words[at] not in ",-" and not words[at][0].isdigit():
                break
        if end > last:
            yield first, end


def _is_ending(word: str, before: str) -> bool:
    key, known = name_key(word), tables()
    if word.isdigit():  # Fund 7, but not Lisbon 7
        return name_key(before) in known.generic
    is_listed = key in known.generations or (
        form_key(key) in known.legal_forms and key not in known.forms_that_are_words
    )
    return word[0].isupper() and (is_listed or (word.isupper() and len(key) > 1 and bool(roman(key))))
