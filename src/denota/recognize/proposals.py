"""Propose a document's names. Nothing is chosen here: linking weighs the proposals with the KB's evidence."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from denota.documents import Span
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import TYPES
from denota.link.shapes import Name, Offer, certain
from denota.recognize.consistency import Usage
from denota.recognize.crf import Crf
from denota.recognize.known import KnownNames
from denota.recognize.spans import guesses, pieces, unions
from denota.recognize.tagging import Run, Tagging
from denota.recognize.titles import as_titled, has_title
from denota.support.cancel import checkpoint

# The KB is not asked about the parts of a name that the recogniser is this sure of.
_SETTLED = 0.95
_WORD_OF_ITS_OWN = 0.04


class Proposer:
    def __init__(self, crf: Crf, text: str) -> None:
        self._crf, self._features, self._taggings = crf, crf.features, crf.tag(crf.split(text))
        self._starts = [tagging.sentence.starts[0] for tagging in self._taggings]
        self._guesses = [guesses(tagging, crf.features) for tagging in self._taggings]
        self._usage = Usage(text, (name for names in self._guesses for name in names.values() if name.leads))

    def first_guesses(self) -> list[Name]:
        return [
            self._in_document(tagging, run, names[run])
            for tagging, names in zip(self._taggings, self._guesses, strict=True)
            for run in sorted(names)
            if names[run].leads
        ]

    def proposals(self, kb: KnowledgeBase) -> Iterator[Name]:
        """In the order of the text."""
        for tagging, guessed in zip(self._taggings, self._guesses, strict=True):
            checkpoint()
            names = dict(guessed)
            inner = {at for run in guessed if guessed[run].leads for at in range(run[0], run[1] + 1)}
            for offer, run in self._alternatives(tagging, guessed, kb):
                name = names.get(run) or tagging.name(*run)._replace(leads=False)
                # Nearly every word of a name is some other name.
                is_mere_word = run[0] == run[1] and run[0] in inner and name.chance < _WORD_OF_ITS_OWN
                if run in names or offer == Offer.PIECE or not is_mere_word:
                    names[run] = name._replace(offers=name.offers | int(offer))
            yield from (self._in_document(tagging, run, names[run]) for run in sorted(names))

    def _alternatives(
        self, tagging: Tagging, guessed: dict[Run, Name], kb: KnowledgeBase
    ) -> Iterator[tuple[Offer, Run]]:
        sentence, first_guesses = tagging.sentence, sorted(run for run in guessed if guessed[run].leads)
        settled = {at for run in first_guesses if guessed[run].chance > _SETTLED for at in range(*run)}
        known = KnownNames(sentence, self._features, kb)
        known_runs = [*known.runs(settled), *known.abbreviated()]
        for run in first_guesses:
            if run[0] < run[1] and not (run[0] in settled and run in known_runs):
                yield from ((Offer.PIECE, piece) for piece in pieces(sentence, run, self._features))
        yield from ((Offer.KNOWN, run) for run in known_runs)
        yield from ((Offer.INVERTED, run) for run in known.inverted())
        yield from ((Offer.JOINED, run) for run in unions(sentence, first_guesses))
        for at, word in enumerate(sentence.words):
            if (
                word[0].isupper()
                and len(word) > 2
                and at not in settled
                and at - 1 not in settled
                and self._usage.is_name(word)
            ):
                yield Offer.REPEATED, (at, at)

    def given(self, span: Span) -> Name:
        """With the recogniser's view of its type, unless it comes with one."""
        name = Name(span.start, span.end, certain(span.type or ""), given=True, typed=bool(span.type))
        if span.probabilities and not span.type:
            name = name._replace(odds=tuple(float(span.probabilities.get(kind, 0)) for kind in TYPES))
        if not self._taggings:
            return name
        tagging = self._taggings[max(bisect_right(self._starts, span.start) - 1, 0)]
        starts = tagging.sentence.starts
        first = max(bisect_right(starts, span.start) - 1, 0)
        run = first, max(bisect_left(starts, span.end) - 1, first)
        seen = self._in_document(tagging, run, tagging.name(*run))
        return name._replace(
            odds=name.odds if any(name.odds) else seen.odds,
            setting=seen.setting,
            opens_sentence=span.start <= starts[0],
            titled=seen.titled,
        )

    def _in_document(self, tagging: Tagging, run: Run, name: Name) -> Name:
        odds = self._usage.swayed(name)
        is_titled = has_title(tagging.sentence.words, run[0], self._features.lang)
        return name._replace(
            odds=as_titled(odds) if is_titled else odds,
            setting=self._crf.setting(tagging.sentence, run),
            titled=is_titled,
        )
