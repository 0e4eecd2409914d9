"""Spans that the user or another recogniser gave, among the CRF's own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from denota.documents import Span
from denota.kb.protocol import KnowledgeBase
from denota.pipeline.recognize.proposals import Proposer
from denota.pipeline.tables import Offer, Spans
from denota.support.arrays import Array
from denota.support.packing import pairs_among


def in_context(proposer: Proposer, spans: Sequence[Sequence[Span]]) -> Spans:
    """The user's spans, and the CRF's other names, which are not asked for."""
    given, others = proposer.given(spans).in_order(), proposer.first_guesses()
    others = others.where(~_is_taken(given, others.start, others.end))
    return Spans.joined([given, replace(others, is_asked=np.zeros(len(others), bool))]).in_order()


def with_known_names(proposer: Proposer, spans: Sequence[Sequence[Span]], kb: KnowledgeBase) -> Spans:
    """Another recogniser's names stand, unless a longer one that the KB knows is chosen in their place."""
    found, others = proposer.given(spans), proposer.proposals(kb)
    is_guessed = [bool(span.probabilities) for own in spans for span in own]
    found = replace(
        found,
        probability=np.where(is_guessed, np.minimum(found.type_probabilities.sum(axis=1), 1), 1),
        offers=np.full(len(found), Offer.FIRST_GUESS.value),
    ).in_order()
    is_known = others.offers & Offer.KNOWN.value > 0
    leads = others.leads & ~_is_taken(found, others.start, others.end)
    cuts_one = _is_taken(found, others.start, others.start) | _is_taken(found, others.end, others.end)
    is_new = ~pairs_among(others.start, others.end, found.start, found.end)
    others = replace(others, is_asked=is_known, leads=leads).where((is_known | leads) & is_new & ~cuts_one)
    return Spans.joined([found, others]).in_order()


def around_marked(proposer: Proposer, marked: Sequence[Sequence[Span]], found: Spans) -> Spans:
    """The names that an editor has marked, and those of `found` that touch none."""
    if not any(marked):
        return found
    given = proposer.given(marked).in_order()
    return Spans.joined([given, found.where(~_is_taken(given, found.start, found.end))]).in_order()


def _is_taken(given: Spans, start: Array, end: Array) -> Array:
    """Whether a given span overlaps each stretch of text, or, if that is empty, lies on both sides of it."""
    reach = np.append(0, np.maximum.accumulate(given.end))
    return np.asarray(reach[given.start.searchsorted(end)] > start)
