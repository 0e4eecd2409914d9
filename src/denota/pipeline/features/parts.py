"""Which parts of the name agree with the candidate's, conflict with them or are missing, by the comparer of names."""

from functools import partial

import numpy as np
from rapidfuzz import fuzz, process

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import type_name
from denota.models.scorers import Table
from denota.names.compare import NamePair, compare
from denota.names.likeness import likeness
from denota.names.parse import parse
from denota.names.parts import Gender
from denota.names.readings import known_forms
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    flag,
    rising,
    unless,
    yes_or_no,
)
from denota.pipeline.features.own_list import has_full_name
from denota.pipeline.tables import Batch, Candidates, Lookup
from denota.support.arrays import Array
from denota.support.joins import KeyIndex
from denota.text.normalize import fold

FEATURES = {
    Ground.CONFLICTING_PART: {
        "same_ordinal": rising("the two names have the same number or generation", yes_or_no),
        "same_gender": rising("the two names are of one gender", yes_or_no),
        "same_order": flag("the two names have their words in one order"),
    },
    Ground.SPELLING: {
        "name_likeness": rising("the odds that the two names are one, by the names alone"),
        "name_likeness_gap": rising("how much more like the name another candidate's is"),
        "paired_share": Feature("share of the two names that they have in common"),
        "own_unpaired_words": Feature("words of the name that its name lacks"),
        "own_unpaired_personal": Feature("how much the name's further words are those of people's names"),
        "other_unpaired_words": Feature("words of its name that the name lacks"),
        "other_unpaired_rarity": Feature("how rare the words of its name are that the name lacks"),
        "other_unpaired_heads": Feature("words such as Foundation or River in its name that the name lacks"),
        "weakest_likeness": Feature("likeness of the two paired words that are least alike"),
        "weakest_same_sound": flag("those two words sound alike"),
        "weakest_own_rarity": Feature("how rare the name's own one of those two words is"),
        "weakest_letters": Feature("letters in the shorter of those two words"),
    },
    Ground.NONE: {
        "described_like_namesake": rising(
            "likeness of its description in your list to the article of another who has the name"
        ),
    },
}
_TITLES = {Gender.MALE: "Mr ", Gender.UNKNOWN: "", Gender.FEMALE: "Mrs "}
_HAS_A_CHANCE = 0.01


def compute(batch: Batch, candidates: Candidates) -> Table:
    table = candidates.only_for(
        _worth_comparing(batch, candidates), partial(_compared, batch), GROUP.features
    )
    if candidates.facts["in_own_list"].any():
        table["described_like_namesake"] = _likeness_to_namesakes(
            batch.kb, candidates, has_full_name(candidates)
        )
    return table


def _worth_comparing(batch: Batch, candidates: Candidates) -> Array:
    """Comparing is slow. Of a wiki's entities, it tells something only where the name has a title, or is none of theirs."""
    is_guessed = ~candidates.found[
        :, [Lookup.FOLDED, Lookup.LONG_FORM, Lookup.QUALIFIED, Lookup.VARIANT]
    ].any(axis=1)
    is_doubted = is_guessed | (batch.queries.gender[candidates.query] != 0)
    return np.asarray(
        candidates.facts["in_own_list"] | (is_doubted & (candidates.draft_probability > _HAS_A_CHANCE))
    )


def _compared(batch: Batch, candidates: Candidates) -> Table:
    kb, queries, query, facts = batch.kb, batch.queries, candidates.query, candidates.facts
    columns = (
        queries.text[query],
        queries.gender[query],
        candidates.entity,
        facts["type"],
        facts["in_own_list"],
    )
    rows = zip(kb.titles(candidates.entity), *(each.tolist() for each in columns), strict=True)
    evidence = compare(
        NamePair(
            _TITLES[gender] + text, _nearest_name(text, entity, kb) if is_own else title, type_name(code)
        )
        for title, text, gender, entity, code, is_own in rows
    )
    odds = likeness(evidence)
    return {**evidence, "name_likeness": odds, "name_likeness_gap": candidates.gap(odds)}


def _nearest_name(text: str, entity: int, kb: KnowledgeBase) -> str:
    card = kb.card(entity)
    names = [form for name in (card["name"], *card.get("aliases", ())) for form in known_forms(name)]
    cores = [" ".join(parse(name).words) for name in names]
    return names[process.extractOne(fold(text), cores, scorer=fuzz.token_sort_ratio)[2]]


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


GROUP = FeatureGroup("parts", "names", FEATURES, compute)
