"""What several layers say of one entity or one name, as one answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from denota.kb.schema import ENTITY, EXTERNAL, KINDS, LINKS, WHOLE_NAME, Listed
from denota.support.arrays import Array, queue_places, run_starts
from denota.support.packing import pack


def merged_facts(upper: Array, lower: Array) -> Array:
    """The upper layer's word stands wherever it has one."""
    facts = upper.copy()
    for name in "lat", "lon", "population", "area", "popularity":
        np.copyto(facts[name], lower[name], where=np.isnan(upper[name]))
    np.copyto(facts["type"], lower["type"], where=upper["type"] == 0)
    # A gazetteer's hierarchy is whole, where a wiki knows a parent here and there.
    has_better_parent = (upper["level"] == 0) & ((lower["level"] > 0) | (upper["parent"] < 0))
    np.copyto(facts["parent"], lower["parent"], where=has_better_parent)
    np.copyto(facts["level"], lower["level"], where=upper["level"] == 0)
    # Counts are a wiki's. A list's own would be in other units.
    only_lower, both = upper["from_list"] & ~lower["from_list"], upper["from_list"] == lower["from_list"]
    for name in "pagerank", "mentions", "length", "names":
        np.copyto(facts[name], lower[name], where=only_lower | (both & (lower[name] > upper[name])))
    facts["links"] += lower["links"]
    facts["outside"] &= lower["outside"]
    facts["from_list"] &= lower["from_list"]
    facts["in_own_list"] |= lower["in_own_list"]
    return facts


def merged_postings(layers: Sequence[Listed]) -> Listed:
    """By links, then whole names before parts, and then the layers take turns, so that none pushes another out."""
    postings, name = map(np.concatenate, zip(*layers, strict=True))
    turn = np.concatenate([queue_places(each.name) * len(layers) + at for at, each in enumerate(layers)])
    pairs = pack(name, postings[:, ENTITY])
    order = pairs.argsort()
    postings, starts = postings.take(order, axis=0), run_starts(pairs[order])
    merged, name = postings.take(starts, axis=0), name[order[starts]]
    for column, combine in (LINKS, np.add), (EXTERNAL, np.add), (KINDS, np.bitwise_or):
        merged[:, column] = combine.reduceat(postings[:, column], starts)
    turn = np.minimum.reduceat(turn[order], starts)
    is_part = merged[:, KINDS] & WHOLE_NAME == 0
    order = np.lexsort((pack(is_part, turn), pack(name, ~merged[:, LINKS])))
    return Listed(merged.take(order, axis=0), name)


def merged_cards(cards: Sequence[dict[str, Any]]) -> dict[str, Any]:
    if len(cards) == 1:
        return cards[0]
    card = {field: value for each in reversed(cards) for field, value in each.items()}
    aliases = dict.fromkeys(alias for each in cards for alias in each.get("aliases", ()))
    if "columns" in card:
        card["columns"] = {
            name: cell for each in reversed(cards) for name, cell in each.get("columns", {}).items()
        }
    return card | {"aliases": list(aliases)}
