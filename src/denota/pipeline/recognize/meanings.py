"""What a KB has by each of many names, as far as that tells whether a span is one."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from denota.kb.lists import LONGEST_FOR_TEXT, indexed_lists
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import KINDS, WHOLE_NAME, Level, type_code
from denota.kb.search import leading
from denota.support.arrays import run_starts

_WELL_LINKED = 4
_LARGE_TOWN = 200_000


class Leader(NamedTuple):
    """What a whole name means first of all in a wiki, in a gazetteer or in the user's list."""

    entity: int
    in_own_list: bool
    is_well_known: bool
    is_place: bool
    has_type: bool


class Meanings(NamedTuple):
    kinds: int  # every NameKind that the name is for any entity
    leaders: list[Leader]
    is_listed: bool  # in whole or in part, by a short list of the user's


def meanings_of(kb: KnowledgeBase, keys: Collection[str]) -> dict[str, Meanings]:
    """For the keys that the KB has."""
    keys = list(keys)
    listed = kb.named_each(keys)
    kinds, starts = listed.postings[:, KINDS], run_starts(listed.name)
    known = zip(listed.name[starts].tolist(), np.bitwise_or.reduceat(kinds, starts).tolist(), strict=True)
    in_lists = {
        number
        for layer in indexed_lists(kb, LONGEST_FOR_TEXT)
        for number in layer.named_each(keys).name.tolist()
    }
    meanings = {keys[number]: Meanings(own, [], number in in_lists) for number, own in known}
    first, facts = leading(kb, listed.where(kinds & WHOLE_NAME > 0), 1)
    level = facts["level"]
    is_large = (level >= Level.COUNTRY) | ((level > 0) & (facts["population"] >= _LARGE_TOWN))
    columns = (
        first.entities,
        facts["in_own_list"],
        is_large | (~facts["from_list"] & (facts["links"] + facts["mentions"] >= _WELL_LINKED)),
        (level > 0) | (facts["type"] == type_code("LOC")),
        facts["type"] > 0,
    )
    leaders = map(Leader, *(each.tolist() for each in columns))
    for number, leader in zip(first.name.tolist(), leaders, strict=True):
        meanings[keys[number]].leaders.append(leader)
    return meanings
