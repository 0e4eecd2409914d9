"""What a KB has by each of many names, as far as that tells whether a span is one."""

from dataclasses import dataclass

import numpy as np

from denota.kb.lists import LONGEST_FOR_TEXT, indexed_lists
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import KINDS, WHOLE_NAME, Level, Listed, type_code
from denota.kb.search import leading
from denota.support.arrays import Array
from denota.support.columns import Columns, distinct

_WELL_LINKED = 4
_LARGE_TOWN = 200_000


@dataclass(frozen=True)
class Meanings(Columns):
    """The last four hold for what a whole name means first of all, in a wiki, a gazetteer or the user's list."""

    kinds: Array  # every NameKind that the name is for any entity
    is_listed: Array  # in whole or in part, by a short list of the user's
    in_own_list: Array
    is_well_known: Array
    is_place: Array
    has_type: Array


def kinds_of(listed: Listed, names: int) -> Array:
    kinds = np.zeros(names, np.uint32)
    np.bitwise_or.at(kinds, listed.name, listed.postings[:, KINDS])
    return kinds


def meanings_of(kb: KnowledgeBase, keys: list[str]) -> Meanings:
    keys, place = distinct(keys)
    listed, is_listed = kb.named_each(keys), np.zeros(len(keys), bool)
    for layer in indexed_lists(kb, LONGEST_FOR_TEXT):
        is_listed[layer.named_each(keys).name] = True
    first, facts = leading(kb, listed.where(listed.postings[:, KINDS] & WHOLE_NAME > 0), 1)
    level = facts["level"]
    is_large = (level >= Level.COUNTRY) | ((level > 0) & (facts["population"] >= _LARGE_TOWN))
    is_well_linked = ~facts["from_list"] & (facts["links"] + facts["mentions"] >= _WELL_LINKED)
    return Meanings(
        kinds=kinds_of(listed, len(keys)),
        is_listed=is_listed,
        in_own_list=first.any(facts["in_own_list"], len(keys)),
        is_well_known=first.any(is_large | is_well_linked, len(keys)),
        is_place=first.any((level > 0) | (facts["type"] == type_code("LOC")), len(keys)),
        has_type=first.any(facts["type"] > 0, len(keys)),
    ).where(place)
