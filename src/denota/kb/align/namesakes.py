"""Twins by name: a model judges each entry and its namesakes, and only a sure pair is joined."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from denota.kb.additions import GENERATED_PREFIX
from denota.kb.align.candidates import NamesakePair, candidates
from denota.kb.align.evidence import evidence
from denota.kb.align.ids import meant
from denota.kb.align.join import Join, JoinVerdict
from denota.kb.align.model import shipped_joiner
from denota.kb.align.reasons import in_words
from denota.kb.align.rows import entry_rows, rows_where
from denota.kb.layer import Layer
from denota.kb.schema import Level
from denota.support.arrays import Array
from denota.support.globe import distance_km, unit_vectors

SURE, IN_DOUBT = 0.9, 0.15
# An outside entity lends no id or text, and left apart it only turns the entry's mentions into NILs.
SURE_OF_OUTSIDE = 0.7
_SAME_SPOT_KM = 30
_ENTRIES_AT_ONCE = 2000


class _Judged(NamedTuple):
    row: int
    other: int
    is_outside: bool
    probability: float
    reason: str

    @property
    def is_sure(self) -> bool:
        return self.probability >= (SURE_OF_OUTSIDE if self.is_outside else SURE)


def by_name(
    entries: Layer,
    other: Layer,
    taken: Container[int],
    taken_of_other: Container[int],
    *,
    among_entries: bool,
) -> Iterator[Join]:
    """A pair in doubt stays two candidates, and each text decides between them."""

    def may_be_namesake(facts: Array) -> Array:
        return np.asarray((facts["level"] == Level.NONE) & (among_entries | ~facts["from_list"]))

    if next(rows_where(other, may_be_namesake), None) is None:
        return  # A gazetteer has none, and a long list's names need not be parsed for it.
    judged: list[_Judged] = []
    rows = (row for row in entry_rows(entries) if row not in taken)
    while batch := list(islice(rows, _ENTRIES_AT_ONCE)):
        pairs = [each for each in candidates(entries, batch, other) if _may_be_one(each, other)]
        judged += (each for each in _judged(pairs, entries, other) if each.probability >= IN_DOUBT)
    sure = [each for _, own in groupby(judged, lambda each: each.row) for each in _sure_among(list(own))]
    claims, settled = Counter(each.other for each in sure), set()
    for each in sure:
        if claims[each.other] == 1 and each.other not in taken_of_other:
            settled.add(each.row)
            yield Join(each.row, each.other, JoinVerdict.GUESSED, each.reason, each.probability)
    for each in judged:
        if each.row not in settled:
            reason = each.reason + "; another pair fits as well" * each.is_sure
            yield Join(each.row, each.other, JoinVerdict.DOUBTFUL, reason, each.probability)


def _may_be_one(pair: NamesakePair, layer: Layer) -> bool:
    entry, other, _ = pair
    qids = {each.card.get("qid") for each in (entry, other)} - {None}
    is_parted = any(meant(claim, layer) == other.row for claim in entry.card.get("not_same_as", ()))
    return len(qids) < 2 and not is_parted and not _km_apart(pair) > _SAME_SPOT_KM


def _km_apart(pair: NamesakePair) -> float:
    own, other = pair.entry.facts, pair.other.facts
    if np.isnan(own["lat"] + other["lat"]):
        return np.nan
    return float(distance_km(unit_vectors(own["lat"], own["lon"]), unit_vectors(other["lat"], other["lon"])))


def _judged(pairs: Sequence[NamesakePair], entries: Layer, layer: Layer) -> Iterator[_Judged]:
    if not pairs:
        return
    table = evidence(pairs, layer)
    for at, probability in enumerate(shipped_joiner().probabilities(table).tolist()):
        entry, other, shared = pair = pairs[at]
        rows = entry.row, other.row, bool(other.facts["outside"])
        if entries.id(entry.row).startswith(GENERATED_PREFIX):
            # Linking found such a row to be none of its namesakes, unless it was the NIL of just this title.
            if other.facts["outside"] and layer.id(other.row) == entry.card["name"]:
                yield _Judged(*rows, 1.0, "it is the unknown name that this title stands for")
        elif _km_apart(pair) <= _SAME_SPOT_KM and any(each.kinds for each in shared):
            yield _Judged(*rows, 1.0, "they share a name and a position")
        elif probability >= IN_DOUBT:
            yield _Judged(
                *rows, probability, in_words(pair, {name: each[at] for name, each in table.items()})
            )


def _sure_among(judged: Sequence[_Judged]) -> list[_Judged]:
    """Of one entry's. It may have several outside entities, one for each of its names, but only one article."""
    sure = [each for each in judged if each.is_sure]
    articles = [each for each in sure if not each.is_outside]
    return [] if len(articles) > 1 else sure
