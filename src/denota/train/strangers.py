"""Names for the people and bodies that a wiki lacks, though it has an obscure page of just that name."""

import random
from typing import NamedTuple

import numpy as np

from denota.kb.implied import base_name
from denota.kb.layer import Layer
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, LINKS, type_code, type_name
from denota.support.arrays import group_max
from denota.text.normalize import name_key

_PAGES_DRAWN = 600


class NamesakePage(NamedTuple):
    page: int
    name: str


def obscure_namesake(
    kb: KnowledgeBase, wiki: Layer, chance: random.Random, *, of_person: bool
) -> NamesakePage | None:
    """A page without text, drawn by how common its rarest word is, since common names are those that namesakes share.

    It has at most one link, which the caller hides. `kb` has the wiki among its layers, and must know no better
    meaning of the name.
    """
    numbers = np.random.default_rng(chance.getrandbits(32))
    rows = numbers.integers(len(wiki), size=_PAGES_DRAWN)
    facts = wiki.facts(rows)
    is_obscure = (facts["length"] == 0) & (facts["links"] <= 1) & ~facts["outside"]
    fits = ((facts["type"] == type_code("PER")) == of_person) & (facts["type"] != type_code("LOC"))
    rows, types = rows[is_obscure & fits], facts["type"][is_obscure & fits].tolist()
    words = wiki.bags("title", rows)
    rarity = group_max(words.rows, wiki.weights.idf(words.keys), len(rows))
    for at in (rarity - numbers.gumbel(size=len(rows))).argsort().tolist():
        name = base_name(wiki.card(int(rows[at]))["name"], type_name(types[at]))
        postings = kb.named(name_key(name))
        is_taken = postings[:, LINKS].sum() > 1 or kb.facts(postings[:, ENTITY])["level"].any()
        if not is_taken and name[0].isupper() and name.split()[-1][0].isupper():
            return NamesakePage(int(rows[at]), name)
    return None
