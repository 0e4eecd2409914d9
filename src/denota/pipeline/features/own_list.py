"""Whether the user listed the candidate, under this very name or a longer one, and how much the text is about that list."""

import numpy as np

from denota.kb.schema import FULL_NAME
from denota.models.scorers import Table
from denota.names.parse import parse
from denota.names.vocabulary import shipped_vocabulary
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    flag,
    rising,
    unless,
    yes_or_no,
)
from denota.pipeline.tables import Batch, Candidates, Lookup
from denota.support.arrays import Array, among
from denota.support.packing import grouped

FEATURES = {
    Ground.OWN_LIST: {
        "in_your_list": flag("your list has it"),
        "is_listed_name": rising("the name is one of its whole names, and your list has it", yes_or_no),
        "listed_namesakes": Feature("entries of your list whose whole name this is"),
    },
    Ground.NONE: {
        "is_listed_in_text": rising("the text has one of its whole names, and your list has it", yes_or_no),
        "listed_rivals": Feature("entries of your list that are candidates for the name"),
        "listed_share": Feature("share of the text's other names that are whole names in your list"),
        "listed_others": Feature("other names of the text that are whole names in your list"),
        "name_rarity": Feature("how rare the name's words are among names"),
        "name_rarest_word": Feature("how rare the name's rarest word is among names"),
    },
}


def has_full_name(candidates: Candidates) -> Array:
    return np.asarray(
        (candidates.kinds[:, [Lookup.FOLDED, Lookup.VARIANT, Lookup.QUALIFIED]] & FULL_NAME).any(axis=1)
    )


def compute(batch: Batch, candidates: Candidates) -> Table:
    """All but the first two are NaN for a name that has no entry among its candidates."""
    is_own = candidates.facts["in_own_list"]
    is_named = is_own & has_full_name(candidates)
    table = dict.fromkeys(GROUP.features, np.full(len(candidates), np.nan, np.float32))
    if is_own.any():
        rivals, entities = candidates.sum(is_own), grouped(candidates.section, candidates.entity)
        others, share = _listed_company(batch, candidates, is_named)
        rarity, rarest = _rarities(batch, np.unique(candidates.query[is_own]))[candidates.query].T
        table = {
            "listed_namesakes": candidates.sum(is_named),
            "listed_rivals": rivals,
            "is_listed_in_text": among(entities, entities[is_named]),
            "listed_share": share,
            "listed_others": others,
            "name_rarity": rarity,
            "name_rarest_word": rarest,
        }
        table = {name: unless(rivals == 0, values) for name, values in table.items()}
    return table | {"in_your_list": is_own, "is_listed_name": is_named}


def _listed_company(batch: Batch, candidates: Candidates, is_named: Array) -> tuple[Array, Array]:
    """For each row, how many other names of its text are whole names in the list, and their share."""
    section, place, voices = batch.queries.section, batch.place, batch.voices
    is_listed = np.zeros((section.max() + 1, voices.shape[1]))
    is_listed[section[candidates.query[is_named]], place[candidates.query[is_named]]] = 1
    count = (voices * is_listed[section]).sum(axis=1)
    return count[candidates.query], (count / (voices.sum(axis=1) + 1))[candidates.query]


def _rarities(batch: Batch, numbers: Array) -> Array:
    """For each query, the sum and the greatest of its words' rarities."""
    rarities = np.zeros((len(batch.queries), 2))
    for number in numbers.tolist():
        own = [
            shipped_vocabulary().word(word).rarity
            for word in parse(batch.queries.text[number], batch.queries.read_as[number], batch.lang).words
        ]
        rarities[number] = sum(own), max(own, default=0)
    return rarities


GROUP = FeatureGroup("own list", "names", FEATURES, compute)
