"""Propose the names of many texts at once. Nothing is chosen here: linking weighs them with the KB's evidence."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise

from denota.documents import Span
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import TYPES
from denota.pipeline.recognize.consistency import Usage
from denota.pipeline.recognize.crf import Crf
from denota.pipeline.recognize.known import KnownNames, known_runs
from denota.pipeline.recognize.spans import Guess, guesses, pieces, unions, with_endings
from denota.pipeline.recognize.tagging import Placed, Run
from denota.pipeline.recognize.titles import as_titled, has_title
from denota.pipeline.shapes import Name, Offer, certain
from denota.support.pieces import in_pieces

# The KB is not asked about the parts of a name that the recogniser is this sure of.
_SETTLED = 0.95
_WORD_OF_ITS_OWN = 0.04
_SENTENCES_AT_ONCE = 1000


class Proposer:
    """Each method has a list of names for each text."""

    def __init__(self, crf: Crf, texts: Sequence[str]) -> None:
        self._crf, self._features, self._texts = crf, crf.features, texts
        split = list(map(crf.split, texts))
        self._tagging = crf.tag(split)
        # These three go by the number of a sentence.
        self._sentences, self._guesses = self._tagging.sentences, guesses(self._tagging, crf.features)
        self._text_of = [number for number, own in enumerate(split) for _ in own]
        self._numbers = [range(*each) for each in pairwise([0, *accumulate(map(len, split))])]
        self._usages = [
            Usage(
                (self._written(number, run), guess.odds)
                for number in numbers
                for run, guess in self._guesses[number].items()
                if guess.leads
            )
            for numbers in self._numbers
        ]

    def first_guesses(self) -> list[list[Name]]:
        return self._by_text(
            ((number, run), guess)
            for number, own in enumerate(self._guesses)
            for run, guess in own.items()
            if guess.leads
        )

    def proposals(self, kb: KnowledgeBase) -> list[list[Name]]:
        numbers = range(len(self._sentences))
        return self._by_text(
            chain.from_iterable(self._proposed(piece, kb) for piece in in_pieces(numbers, _SENTENCES_AT_ONCE))
        )

    def given(self, spans: Sequence[Sequence[Span]]) -> list[list[Name]]:
        """Each text's, with the recogniser's view of their types, unless they come with one."""
        placed = [
            each
            for numbers, own in zip(self._numbers, spans, strict=True)
            if numbers
            for each in self._placed(own, numbers)
        ]
        weighed = [Guess(*each) for each in self._tagging.weigh(placed)]
        seen = self._names(placed, weighed)
        names = []
        for numbers, own in zip(self._numbers, spans, strict=True):
            bare = list(map(_as_name, own))
            names.append(list(map(_as_seen, bare, islice(seen, len(own)))) if numbers else bare)
        return names

    def _placed(self, spans: Sequence[Span], numbers: range) -> Iterator[Placed]:
        openings = [self._sentences[number].starts[0] for number in numbers]
        for span in spans:
            number = numbers[max(bisect_right(openings, span.start) - 1, 0)]
            starts = self._sentences[number].starts
            first = max(bisect_right(starts, span.start) - 1, 0)
            yield number, (first, max(bisect_left(starts, span.end) - 1, first))

    def _proposed(self, numbers: Sequence[int], kb: KnowledgeBase) -> Iterable[tuple[Placed, Guess]]:
        proposed = {
            (number, run): guess for number in numbers for run, guess in self._guesses[number].items()
        }
        offered = list(self._alternatives(numbers, kb))
        further = list({span: None for _, span in offered if span not in proposed})
        weighed = dict(zip(further, self._tagging.weigh(further), strict=True))
        for offer, span in offered:
            if span not in proposed:
                guess = Guess(*weighed[span])
                if offer != Offer.PIECE and self._is_mere_word(*span, guess):
                    continue
                proposed[span] = guess
            proposed[span].offers |= int(offer)
        return proposed.items()

    def _is_mere_word(self, number: int, run: Run, guess: Guess) -> bool:
        """Nearly every word of a name is some other name."""
        if run[0] < run[1] or guess.chance >= _WORD_OF_ITS_OWN:
            return False
        return any(
            each.leads and first <= run[0] <= last for (first, last), each in self._guesses[number].items()
        )

    def _alternatives(self, numbers: Sequence[int], kb: KnowledgeBase) -> Iterator[tuple[Offer, Placed]]:
        asked = [
            (KnownNames(self._sentences[each], self._features, kb), self._settled(each)) for each in numbers
        ]
        for number, (known, settled), runs in zip(numbers, asked, known_runs(kb, asked), strict=True):
            for offer, run in self._in_sentence(number, settled, runs, known.inverted()):
                yield offer, (number, run)

    def _settled(self, number: int) -> set[int]:
        """The tokens that are surely joined to the next."""
        sure = (
            run for run, guess in self._guesses[number].items() if guess.leads and guess.chance > _SETTLED
        )
        return {at for run in sure for at in range(*run)}

    def _in_sentence(
        self, number: int, settled: set[int], known: list[Run], inverted: Iterable[Run]
    ) -> Iterator[tuple[Offer, Run]]:
        sentence, names = self._sentences[number], self._usages[self._text_of[number]].names
        first_guesses = sorted(run for run, guess in self._guesses[number].items() if guess.leads)
        for run in first_guesses:
            if run[0] < run[1] and not (run[0] in settled and run in known):
                yield from ((Offer.PIECE, piece) for piece in pieces(sentence, run, self._features))
        yield from ((Offer.KNOWN, run) for run in known)
        yield from ((Offer.INVERTED, run) for run in inverted)
        yield from ((Offer.JOINED, run) for run in unions(sentence, first_guesses))
        yield from ((Offer.JOINED, run) for run in with_endings(sentence, first_guesses))
        for at, word in enumerate(sentence.words):
            is_repeated = word[0].isupper() and len(word) > 2 and word.lower() in names
            if is_repeated and at not in settled and at - 1 not in settled:
                yield Offer.REPEATED, (at, at)

    def _written(self, number: int, run: Run) -> str:
        sentence = self._sentences[number]
        return self._texts[self._text_of[number]][sentence.starts[run[0]] : sentence.end(run[1])]

    def _by_text(self, proposed: Iterable[tuple[Placed, Guess]]) -> list[list[Name]]:
        """In the order of the text."""
        guessed = dict(proposed)
        spans = sorted(guessed)
        names: list[list[Name]] = [[] for _ in self._texts]
        for (number, _), name in zip(spans, self._names(spans, map(guessed.__getitem__, spans)), strict=True):
            names[self._text_of[number]].append(name)
        return names

    def _names(self, spans: Sequence[Placed], guessed: Iterable[Guess]) -> Iterator[Name]:
        settings = self._crf.settings([(self._sentences[number], run) for number, run in spans])
        for (number, (first, last)), guess, setting in zip(spans, guessed, settings, strict=True):
            sentence, text = self._sentences[number], self._text_of[number]
            start, end = sentence.starts[first], sentence.end(last)
            odds = self._usages[text].swayed(self._texts[text][start:end], guess.odds)
            is_titled = has_title(sentence.words, first, self._features.lang)
            yield Name(
                start,
                end,
                as_titled(odds) if is_titled else odds,
                opens_sentence=first == 0,
                chance=guess.chance,
                offers=guess.offers,
                titled=is_titled,
                leads=guess.leads,
                setting=setting,
            )


def _as_name(span: Span) -> Name:
    odds = certain(span.type or "")
    if span.probabilities and not span.type:
        odds = tuple(float(span.probabilities.get(kind, 0)) for kind in TYPES)
    return Name(span.start, span.end, odds, given=True, typed=bool(span.type))


def _as_seen(given: Name, seen: Name) -> Name:
    return given._replace(
        odds=given.odds if any(given.odds) else seen.odds,
        setting=seen.setting,
        opens_sentence=seen.opens_sentence and given.start <= seen.start,
        titled=seen.titled,
    )
