"""The spans that a sentence's tags suggest: the first guesses, their runners-up, and their pieces and unions."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from denota.link.shapes import Name, Offer
from denota.recognize.features import Featurizer
from denota.recognize.tagging import Run, Tagging
from denota.text.tokens import Sentence, is_address

# Of a first guess and of a runner-up. One that is less likely is hardly ever chosen, unless the KB knows it.
_LEAST_CHANCES = 0.04, 0.18
_CLOSING = {")": "(", '"': '"', "”": "“", "»": "«"}


def guesses(tagging: Tagging, features: Featurizer) -> dict[Run, Name]:
    """The likeliest spans that do not overlap are the first guesses."""
    chances: dict[Run, float] = defaultdict(float)
    for run, chance in tagging.runs():
        if chance > min(_LEAST_CHANCES) / 2 and (kept := trimmed(tagging.sentence.words, run, features)):
            chances[kept] += chance
    names, taken = {}, set[int]()
    for run in sorted(chances, key=lambda run: -chances[run]):
        tokens = range(run[0], run[1] + 1)
        is_free = taken.isdisjoint(tokens)
        if chances[run] < _LEAST_CHANCES[not is_free]:
            continue
        name = tagging.name(*run)
        leads = is_free and sum(name.odds) > 0.5
        if leads or chances[run] >= max(_LEAST_CHANCES):
            taken.update(tokens if leads else ())
            offer = Offer.FIRST_GUESS if leads else Offer.RUNNER_UP
            names[run] = name._replace(chance=min(chances[run], 1.0), offers=int(offer), leads=leads)
    return names


def trimmed(words: list[str], run: Run, features: Featurizer) -> Run | None:
    """Without stray punctuation, and never an address, a number or mere small words."""
    first, last = run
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
