"""Whether the user listed the candidate, under this very name or a longer one, and how much the text is about that list."""

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import FULL_NAME
from denota.models.scorers import Table
from denota.names.parse import parse
from denota.names.vocabulary import shipped_vocabulary
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.shapes import Candidates, Lookup, Passage
from denota.support.arrays import Array, among
from denota.support.joins import KeyIndex, grouped

FEATURES = {
    "in_your_list": "your list has it",
    "is_listed_name": "the name is one of its whole names, and your list has it",
    "is_listed_long_form": "the name's fuller form is one of its whole names, and your list has it",
    "listed_namesakes": "entries of your list whose whole name this is",
    "listed_rivals": "entries of your list that are candidates for the name",
    "is_listed_in_text": "the text has one of its whole names, and your list has it",
    "listed_share": "share of the text's other names that are whole names in your list",
    "listed_others": "other names of the text that are whole names in your list",
    "described_like_namesake": "likeness of its description in your list to the article of another who has the name",
    "name_rarity": "how rare the name's words are among names",
    "name_rarest_word": "how rare the name's rarest word is among names",
}


def compute(passage: Passage, candidates: Candidates) -> Table:
    """All but the first two are NaN for a name that has no entry among its candidates."""
    is_own, is_whole = candidates.facts["in_own_list"], candidates.kinds & FULL_NAME > 0
    has_name = np.asarray(is_whole[:, [Lookup.FOLDED, Lookup.VARIANT, Lookup.QUALIFIED]].any(axis=1))
    is_named = is_own & has_name
    table = dict.fromkeys(FEATURES, np.full(len(candidates), np.nan))
    if is_own.any():
        rivals, entities = candidates.sum(is_own), grouped(candidates.stretch, candidates.entity)
        others, share = _listed_company(candidates, is_named)
        rarity, rarest = _rarities(passage, np.unique(candidates.query[is_own]))[candidates.query].T
        table = {
            "is_listed_long_form": is_own & is_whole[:, Lookup.LONG_FORM],
            "listed_namesakes": candidates.sum(is_named),
            "listed_rivals": rivals,
            "is_listed_in_text": among(entities, entities[is_named]),
            "listed_share": share,
            "listed_others": others,
            "described_like_namesake": _likeness_to_namesakes(passage.kb, candidates, has_name),
            "name_rarity": rarity,
            "name_rarest_word": rarest,
        }
        table = {name: unless(rivals == 0, values) for name, values in table.items()}
    return table | {"in_your_list": is_own, "is_listed_name": is_named}


def _listed_company(candidates: Candidates, is_named: Array) -> tuple[Array, Array]:
    """For each row, how many other names of its text are whole names in the list, and their share."""
    stretch_of, place, voices = candidates.company
    is_listed = np.zeros((stretch_of.max() + 1, voices.shape[1]))
    is_listed[stretch_of[candidates.query[is_named]], place[candidates.query[is_named]]] = 1
    count = (voices * is_listed[stretch_of]).sum(axis=1)
    return count[candidates.query], (count / (voices.sum(axis=1) + 1))[candidates.query]


def _likeness_to_namesakes(kb: KnowledgeBase, candidates: Candidates, has_name: Array) -> Array:
    """Whether a text that fits the article may still mean the entry. NaN without a description, or without an article."""
    is_own, has_text = candidates.facts["in_own_list"], candidates.facts["length"] > 0
    entries, articles = (np.flatnonzero(has_name & has_text & side) for side in (is_own, ~is_own))
    at_entry, at_article = KeyIndex(candidates.query[articles]).matches(candidates.query[entries])
    likeness = np.full(len(candidates), np.nan)
    if len(rows := entries[at_entry]):
        pairs, own = np.arange(len(rows)), candidates.entity[rows]
        descriptions = kb.bags("lead", own)
        # The two share their name in any case.
        of_name, _ = descriptions.shared(kb.bags("title", own), pairs)
        descriptions = descriptions.where(np.delete(np.arange(len(descriptions.keys)), of_name)).unit()
        cosines = descriptions.dot_each(kb.bags("lead", candidates.entity[articles[at_article]]), pairs)
        np.fmax.at(likeness, rows, unless(descriptions.sizes() == 0, cosines))
    return likeness


def _rarities(passage: Passage, numbers: Array) -> Array:
    """For each query, the sum and the greatest of its words' rarities."""
    rarities = np.zeros((len(passage.queries), 2))
    for number in numbers.tolist():
        query = passage.queries[number]
        own = [
            shipped_vocabulary().word(word).rarity
            for word in parse(query.text, query.type, passage.lang).words
        ]
        rarities[number] = sum(own), max(own, default=0)
    return rarities


GROUP = FeatureGroup("own list", "names", FEATURES, compute)
