"""The types of name and candidate."""

import numpy as np

from denota.kb.schema import PERSON, PLACE, TYPES
from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    flag,
    rising,
    unless,
)
from denota.pipeline.tables import EDGE, Batch, Candidates, Trait
from denota.support.arrays import Array, ratio

_KINDS = dict(zip(TYPES, ("a person", "an organisation", "a place", "something else"), strict=True))
FEATURES = {
    Ground.TYPE: {
        **{f"reads_as_{name}": Feature(f"the name reads as {kind}") for name, kind in _KINDS.items()},
        **{f"is_{name}": flag(f"it is {kind}") for name, kind in _KINDS.items()},
        **{
            f"stands_as_{name}": Feature(f"the words around the name are those around {kind}")
            for name, kind in _KINDS.items()
        },
        "listed_with_people": Feature("the names listed with it read as people"),
        "listed_with_places": Feature("the names listed with it read as places"),
        "type_agrees": rising("the name reads as its type"),
        "type_share": rising("the name reads as its type, if it is a name at all"),
        "setting_agrees": rising("the words around the name are those around its type"),
    },
}


def neighbours_in_series(batch: Batch) -> tuple[Array, Array]:
    """The type probabilities of the names that a comma or a conjunction joins to each span: before it, and after it."""
    tokens, spans = batch.tokens, batch.spans
    leading = spans.leads.nonzero()[0]
    sides = []
    for step, own, other in (-1, spans.first, spans.last), (1, spans.last, spans.first):
        one, two = (tokens.is_beside(own, step * each, Trait.COMMA | Trait.CONJUNCTION) for each in (1, 2))
        neighbour = np.full(len(tokens) + 1, -1)  # by its nearest token. The last stands for none
        neighbour[other[leading]] = leading
        distance = 2 + two
        is_joined = one & (tokens.beside(own, 2 * step) != EDGE)
        found = neighbour[np.where(is_joined, own + step * distance, -1)]
        is_there = (found >= 0) & (tokens.sentence[other[found]] == tokens.sentence[own])
        is_there &= batch.span_section[found] == batch.span_section
        sides.append(unless(~is_there[:, None], spans.type_probabilities[found]))
    return sides[0], sides[1]


def of_queries(batch: Batch) -> Table:
    ways = {"reads": batch.type_probabilities, "stands": batch.context_probabilities}
    beside = np.array(batch.once(neighbours_in_series))
    neighbours = batch.total((~np.isnan(beside[..., PERSON])).sum(axis=0))
    return {
        **{
            f"{way}_as_{name}": each[:, column]
            for way, each in ways.items()
            for column, name in enumerate(TYPES)
        },
        "listed_with_people": ratio(batch.total(np.nansum(beside[..., PERSON], axis=0)), neighbours),
        "listed_with_places": ratio(batch.total(np.nansum(beside[..., PLACE], axis=0)), neighbours),
    }


def compute(batch: Batch, candidates: Candidates) -> Table:
    query, code = candidates.query, candidates.facts["type"].astype(np.intp)
    agrees = unless(code == 0, batch.type_probabilities[query, code - 1])
    return {
        **{name: values[query] for name, values in batch.once(of_queries).items()},
        **{f"is_{name}": unless(code == 0, code == number) for number, name in enumerate(TYPES, 1)},
        "setting_agrees": unless(code == 0, batch.context_probabilities[query, code - 1]),
        "type_agrees": agrees,
        "type_share": ratio(agrees, batch.type_probabilities.sum(axis=1)[query]),
    }


GROUP = FeatureGroup("types", "entities", FEATURES, compute)
