"""Within a document, one name has one type, and is a name wherever it stands."""

from collections import defaultdict
from collections.abc import Sequence

from denota.kb.schema import PERSON
from denota.link.shapes import Name, Odds
from denota.text.tokens import Sentence

Words = tuple[str, ...]

_SURE = 0.8
# How much a name's other occurrences count against the one at hand.
_OTHERS_WEIGHT = 0.6


def harmonize(names: list[Name], texts: list[Words], sentences: Sequence[Sentence]) -> list[Name]:
    votes: dict[Words, list[Odds]] = defaultdict(list)
    for name, words in zip(names, texts, strict=True):
        votes[words].append(name.odds)
        if len(words) > 1 and name.odds[PERSON] > _SURE:
            # A full name vouches for its parts, and says far more than a part alone does.
            votes[words[:1]] += [name.odds] * 2
            votes[words[-1:]] += [name.odds] * 2
    usual = {words: _mean(odds) for words, odds in votes.items()}
    swayed = [
        _swayed(name, usual[words]) if len(votes[words]) > 1 else name
        for name, words in zip(names, texts, strict=True)
    ]
    return sorted(swayed + _missed(names, usual, sentences), key=lambda name: name.start)


def _swayed(name: Name, usual: Odds) -> Name:
    pairs = zip(name.odds, usual, strict=True)
    return name._replace(odds=tuple([own + _OTHERS_WEIGHT * (other - own) for own, other in pairs]))


def _mean(odds: list[Odds]) -> Odds:
    if len(odds) == 1:
        return odds[PERSON]
    return tuple([total / len(odds) for total in map(sum, zip(*odds, strict=True))])


def _missed(names: list[Name], usual: dict[Words, Odds], sentences: Sequence[Sentence]) -> list[Name]:
    """Other occurrences of one-word names, unless the document also uses the word in lower case."""
    sure = {words[0]: odds for words, odds in usual.items() if len(words) == 1 and sum(odds) > _SURE}
    written = set[str]().union(*(sentence.words for sentence in sentences))
    sure = {word: odds for word, odds in sure.items() if len(word) > 2 and word.lower() not in written}
    missed = []
    following = 0
    for sentence in sentences:
        for at, word in enumerate(sentence.words):
            if word in sure:
                start = sentence.starts[at]
                while following < len(names) and names[following].end <= start:
                    following += 1
                if following == len(names) or names[following].start > start:
                    missed.append(Name(start, start + len(word), sure[word], at == 0))
    return missed
