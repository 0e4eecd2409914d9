"""Propose the names of many texts at once. Nothing is chosen here: linking weighs them with the KB's evidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from denota.documents import Span
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import TYPES
from denota.pipeline.recognize.alternatives import Runs, all_of, pieces, unions, with_endings
from denota.pipeline.recognize.casing import Casing
from denota.pipeline.recognize.crf import Crf
from denota.pipeline.recognize.guesses import Guesses, Usage, guess
from denota.pipeline.recognize.known import KnownNames
from denota.pipeline.tables import Offer, Spans, Tokens, Trait, has
from denota.support.arrays import Array, ranges
from denota.support.packing import pairs_among, unique_pairs

# The KB is not asked about the parts of a name that the recogniser is this sure of.
_SETTLED = 0.95
_WORD_OF_ITS_OWN = 0.04
_SHORTEST_REPEATED = 3


class Proposer:
    def __init__(self, crf: Crf, tokens: Tokens) -> None:
        self._crf, self._tokens, self._tagging = crf, tokens, crf.tag(tokens)
        self._guesses = guess(self._tagging)
        self._leading = self._guesses.where(self._guesses.leads)
        self._usage = Usage(tokens, self._leading)

    def first_guesses(self) -> Spans:
        return self._spans(self._leading)

    def proposals(self, kb: KnowledgeBase) -> Spans:
        guesses, offered = self._guesses, self._alternatives(kb)
        first, last, place = unique_pairs(*all_of((guesses.first, guesses.last), *offered.values()))
        offers = np.zeros(len(first), np.int64)
        own = (np.full(len(runs[0]), offer.value) for offer, runs in offered.items())
        np.bitwise_or.at(offers, place, np.concatenate([guesses.offers, *own]))
        probability, type_probabilities = self._tagging.weigh(first, last)
        probability[place[: len(guesses)]] = guesses.probability
        # Nearly every word of a name is some other name.
        is_mere_word = (first == last) & (probability < _WORD_OF_ITS_OWN) & (offers & Offer.PIECE.value == 0)
        is_mere_word &= self._covered(self._leading.first, self._leading.last + 1)[first]
        return self._spans(Guesses(first, last, probability, type_probabilities, offers).where(~is_mere_word))

    def _covered(self, starts: Array, ends: Array) -> Array:
        is_covered = np.zeros(len(self._tokens), bool)
        is_covered[ranges(starts, ends - starts)] = True
        return is_covered

    def _alternatives(self, kb: KnowledgeBase) -> dict[Offer, Runs]:
        tokens, first, last = self._tokens, self._leading.first, self._leading.last
        is_sure = self._leading.probability > _SETTLED
        is_settled = self._covered(first[is_sure], last[is_sure])  # surely joined to the next token
        names = KnownNames(kb, tokens, self._tagging.casing != Casing.USUAL.value)
        known = names.find(is_settled)
        may_split = ~(is_sure & pairs_among(first, last, *known))
        is_free = tokens.are(Trait.CAPITALISED) & ~is_settled & ~np.roll(is_settled, 1)
        is_free &= tokens.words.length[tokens.word] >= _SHORTEST_REPEATED
        repeated = self._usage.sure_names(is_free.nonzero()[0])
        return {
            Offer.PIECE: pieces(tokens, first[may_split], last[may_split]),
            Offer.KNOWN: known,
            Offer.INVERTED: names.inverted(),
            Offer.JOINED: all_of(unions(tokens, first, last), with_endings(tokens, first, last)),
            Offer.REPEATED: (repeated, repeated),
        }

    def given(self, spans: Sequence[Sequence[Span]]) -> Spans:
        """Each document's, in its clean text, with the recogniser's view of their types unless they come with one."""
        tokens, flat = self._tokens, [span for own in spans for span in own]
        sizes = np.array(list(map(len, spans)))
        start, end = np.array([(span.start, span.end) for span in flat], np.int64).reshape(-1, 2).T
        start, end = (each + np.repeat(tokens.texts.starts, sizes) for each in (start, end))
        final = (tokens.document.searchsorted(np.arange(len(spans)), "right") - 1).repeat(sizes)
        first = np.minimum(tokens.end.searchsorted(start, "right"), final)
        first = np.maximum(first, tokens.document.searchsorted(tokens.document[final]))
        last = np.clip(tokens.start.searchsorted(end) - 1, first, first + tokens.remaining[first])
        seen = self._spans(
            Guesses(first, last, *self._tagging.weigh(first, last), np.zeros(len(flat), np.int64))
        )
        told = np.array(list(map(_type_probabilities, flat))).reshape(-1, len(TYPES))
        return replace(
            seen,
            start=start,
            end=end,
            probability=np.ones(len(flat)),
            type_probabilities=np.where(told.any(axis=1, keepdims=True), told, seen.type_probabilities),
            leads=np.ones(len(flat), bool),
            given=ranges(np.zeros_like(sizes), sizes),
            is_typed=np.array([bool(span.type) for span in flat], bool),
        )

    def _spans(self, guesses: Guesses) -> Spans:
        tokens, first, last = self._tokens, guesses.first, guesses.last
        is_honorific = has(tokens.words.traits, Trait.HONORIFIC) & has(tokens.words.traits, Trait.CAPITALISED)
        # As its first word, only an abbreviation is one: `General Motors` has none.
        opens_with_one = is_honorific[tokens.word[first]] & has(tokens.traits[first], Trait.ABBREVIATED)
        has_honorific = is_honorific[tokens.beside(first, -1)] | opens_with_one
        # Mrs. Houston is no town, however often her text names one.
        swayed = self._usage.swayed(first, last, guesses.type_probabilities)
        return Spans(
            first=first,
            last=last,
            start=tokens.start[first],
            end=tokens.end[last],
            probability=guesses.probability,
            type_probabilities=np.where(has_honorific[:, None], guesses.type_probabilities, swayed),
            context_probabilities=self._crf.context_probabilities(tokens, first, last),
            offers=guesses.offers,
            leads=guesses.leads,
            has_honorific=has_honorific,
            given=np.full(len(first), -1),
            is_typed=np.zeros(len(first), bool),
            is_asked=np.ones(len(first), bool),
            query=np.arange(len(first)),
        )


def _type_probabilities(span: Span) -> list[float]:
    told = {span.type: 1.0} if span.type else span.probabilities or {}
    return [told.get(kind, 0.0) for kind in TYPES]
