"""What an example's labels say of each span that was given or proposed."""

from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, OTHER
from denota.pipeline.tables import Batch, Offer
from denota.support.arrays import Array
from denota.text.languages import Language
from denota.text.normalize import fold, name_key
from denota.train.examples import Covers, Example, GoldAnswer

_SURE = 0.5
# Where labels are few, so is what they say of a rival.
_PARTIAL_WEIGHT = 0.5


class Truths(NamedTuple):
    """For each span."""

    answers: list[GoldAnswer | None]  # None where the labels say nothing
    is_name: Array
    weight: Array  # of that


def truths(example: Example, batch: Batch) -> Truths:
    spans, nothing = batch.spans, np.zeros(len(batch.spans))
    if example.covers is None:
        return Truths(
            [example.answers[at] if at >= 0 else None for at in spans.given.tolist()], nothing > 0, nothing
        )
    edges = [batch.tokens.texts.to_joined(0, span.start, span.end) for span in example.document.spans or ()]
    starts, ends = np.array(edges, np.int64).reshape(-1, 2).T
    # These have a row for each span, and a column for each label.
    touches = (starts < spans.end[:, None]) & (ends > spans.start[:, None])
    equals = (starts == spans.start[:, None]) & (ends == spans.end[:, None])
    is_other_name = spans.leads & ~touches.any(axis=1) & (spans.type != OTHER)
    answers = [example.unlabelled if each else None for each in is_other_name.tolist()]
    for span, label in reversed(np.argwhere(equals).tolist()):
        answers[span] = example.answers[label]
    return Truths(answers, equals.any(axis=1), _weights(example.covers, batch, starts, ends, touches))


def _weights(covers: Covers, batch: Batch, starts: Array, ends: Array, touches: Array) -> Array:
    spans, is_labelled, text = batch.spans, np.asarray(touches.any(axis=1)), batch.tokens.texts.joined
    if covers is Covers.ALL_NAMES:
        return np.ones(len(spans))
    if covers is Covers.ALL_BUT_MISC:
        # Whatever is no person, organisation or place may still be a name.
        types = spans.type_probabilities
        return np.asarray(is_labelled | (types[:, OTHER] < _SURE * types.sum(axis=1)), float)
    # With only its right names labelled, a text can say which of several rivals is right, and nothing else.
    has_rival = np.bincount(spans.overlaps[0], minlength=len(spans)) > 0
    is_contested = is_labelled & has_rival
    is_odd = np.asarray(touches[is_contested].any(axis=0))
    is_odd[is_odd] = [
        not _is_plain_name(text[start:end], batch.kb, batch.lang)
        for start, end in zip(starts[is_odd], ends[is_odd], strict=True)
    ]
    is_told = is_contested & ~touches[:, is_odd].any(axis=1)
    if covers is Covers.PLACES:
        for row in (~has_rival & ~spans.leads & (spans.offers & Offer.KNOWN > 0)).nonzero()[0]:
            is_told[row] = is_labelled[row] or _is_only_a_place(
                text[spans.start[row] : spans.end[row]], batch.kb
            )
        # Such corpora also label the place within a longer name.
        start, end = spans.start[spans.leads, None], spans.end[spans.leads, None]
        is_within = ((start <= starts) & (ends <= end) & (end - start > ends - starts)).any(axis=0)
        is_told &= ~touches[:, is_within].any(axis=1)
    return np.asarray(_PARTIAL_WEIGHT * is_told)


def _is_only_a_place(name: str, kb: KnowledgeBase) -> bool:
    return bool(kb.facts(kb.named(name_key(name))[:, ENTITY])["level"].all())


def _is_plain_name(anchor: str, kb: KnowledgeBase, lang: Language) -> bool:
    """A link's text may also be a common noun, or take in a title, an article or a town's region."""
    first = fold(anchor).partition(" ")[0]
    town, _, region = anchor.partition(", ")
    is_qualified = bool(region) and kb.facts(kb.named(name_key(region))[:3, ENTITY])["level"].any()
    return (
        town[:1].isupper()
        and first not in lang.honorifics
        and first not in lang.articles
        and not is_qualified
    )
