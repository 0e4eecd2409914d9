"""What an example's labels say of each name that the reader gave or proposed."""

from typing import NamedTuple

import numpy as np

from denota.kb.schema import ENTITY, OTHER
from denota.pipeline.tables import Name, Offer, Reading
from denota.text.normalize import fold, name_key
from denota.train.examples import Covers, Example, GoldAnswer

_SURE = 0.5
# Where labels are few, so is what they say of a rival.
_PARTIAL_WEIGHT = 0.5


class Truth(NamedTuple):
    answer: GoldAnswer | None = None  # None where the labels say nothing
    is_name: bool = False
    span_weight: float = 0.0


def truths(example: Example, reading: Reading) -> dict[Name, Truth]:
    if example.covers is None:
        return {name: Truth(answer) for name, answer in zip(reading.names, example.answers, strict=False)}
    spans = example.document.spans or ()
    labelled = np.array([reading.clean.to_clean(span.start, span.end) for span in spans], np.int64).reshape(
        -1, 2
    )
    proposed = np.array([name[:2] for name in reading.names], np.int64).reshape(-1, 2)
    found = {}
    for name in reading.names:
        touched = ((labelled[:, 0] < name.end) & (labelled[:, 1] > name.start)).nonzero()[0].tolist()
        exact = next((at for at in touched if tuple(labelled[at]) == name[:2]), None)
        rivals = ((proposed[:, 0] < name.end) & (proposed[:, 1] > name.start)).nonzero()[0].tolist()
        edges = [tuple(labelled[at]) for at in touched]
        weight = _span_weight(example.covers, name, edges, [reading.names[at] for at in rivals], reading)
        if exact is not None:
            found[name] = Truth(example.answers[exact], True, weight)
        else:
            is_other_name = name.leads and not touched and name.type != "MISC"
            found[name] = Truth(example.unlabelled if is_other_name else None, False, weight)
    return found


def _span_weight(
    covers: Covers, name: Name, labels: list[tuple[int, int]], rivals: list[Name], reading: Reading
) -> float:
    """`labels` and `rivals` are those that overlap the name, which is one of the latter."""
    if covers is Covers.ALL_NAMES:
        return 1.0
    if covers is Covers.ALL_BUT_MISC:
        # Whatever is no person, organisation or place may still be a name.
        return float(bool(labels) or name.odds[OTHER] < _SURE * sum(name.odds))
    if covers is Covers.PLACES:
        # Such corpora also label the place within a longer name.
        if any(
            each.leads and each.start <= start and end <= each.end and each[:2] != (start, end)
            for each in rivals
            for start, end in labels
        ):
            return 0.0
        if len(rivals) == 1 and not name.leads and name.offers & Offer.KNOWN:
            return _PARTIAL_WEIGHT * bool(labels or _is_only_a_place(name, reading))
    # With only its right names labelled, a text can say which of several rivals is right, and nothing else.
    is_plain = all(_is_plain_name(reading.clean.text[start:end], reading) for start, end in labels)
    return _PARTIAL_WEIGHT * (bool(labels) and len(rivals) > 1 and is_plain)


def _is_only_a_place(name: Name, reading: Reading) -> bool:
    postings = reading.kb.named(name_key(reading.clean.text[name.start : name.end]))
    return bool(reading.kb.facts(postings[:, ENTITY])["level"].all())


def _is_plain_name(anchor: str, reading: Reading) -> bool:
    """A link's text may also be a common noun, or take in a title, an article or a town's region."""
    first, lang = fold(anchor).partition(" ")[0], reading.lang
    town, _, region = anchor.partition(", ")
    is_qualified = (
        bool(region) and reading.kb.facts(reading.kb.named(name_key(region))[:3, ENTITY])["level"].any()
    )
    return (
        town[:1].isupper()
        and first not in lang.honorifics
        and first not in lang.articles
        and not is_qualified
    )
