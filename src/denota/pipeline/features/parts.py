"""Which parts of the name agree with the candidate's, conflict with them or are missing, by the comparer of names."""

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
from denota.pipeline.features.group import FeatureGroup
from denota.pipeline.shapes import Candidates, Lookup, Passage, Query
from denota.support.arrays import Array
from denota.text.normalize import fold

_EVIDENCE = {
    "paired_share": "share of the two names that they have in common",
    "same_ordinal": "the two names have the same number or generation",
    "same_gender": "the two names are of one gender",
    "same_order": "the two names have their words in one order",
    "same_first": "the two names start alike",
    "same_last": "the two names end alike",
    "own_unpaired_words": "words of the name that its name lacks",
    "own_unpaired_heads": "words such as Foundation or River in the name that its name lacks",
    "own_unpaired_generation": "the name has a generation, such as Jr., that its name lacks",
    "own_unpaired_personal": "how much the name's further words are those of people's names",
    "other_unpaired_words": "words of its name that the name lacks",
    "other_unpaired_rarity": "how rare the words of its name are that the name lacks",
    "other_unpaired_heads": "words such as Foundation or River in its name that the name lacks",
    "other_unpaired_surnames": "surnames of its own that the name lacks",
    "other_unpaired_generation": "its name has a generation, such as Jr., that the name lacks",
    "weakest_likeness": "likeness of the two paired words that are least alike",
    "weakest_same_sound": "those two words sound alike",
    "weakest_own_rarity": "how rare the name's own one of those two words is",
    "weakest_letters": "letters in the shorter of those two words",
    "own_east_asian": "the name is East Asian, where one letter makes another name",
}
FEATURES = {
    "name_likeness": "the odds that the two names are one, by the names alone",
    "name_likeness_gap": "how much more like the name another candidate's is",
    **_EVIDENCE,
}
_TITLES = {Gender.MALE: "Mr ", Gender.UNKNOWN: "", Gender.FEMALE: "Mrs "}


def compute(passage: Passage, candidates: Candidates) -> Table:
    table = {name: np.full(len(candidates), np.nan, np.float32) for name in FEATURES}
    if len(rows := _worth_comparing(passage, candidates).nonzero()[0]):
        kb, entities, facts = passage.kb, candidates.entity[rows], candidates.facts[rows]
        columns = candidates.query[rows], entities, facts["type"], facts["in_own_list"]
        pairs = []
        for title, number, entity, code, is_own in zip(
            kb.titles(entities), *(each.tolist() for each in columns), strict=True
        ):
            query = passage.queries[number]
            known_as = _nearest_name(query, entity, kb) if is_own else title
            pairs.append(NamePair(_TITLES[query.gender] + query.text, known_as, type_name(code)))
        evidence = compare(pairs)
        table["name_likeness"][rows] = likeness(evidence)
        for name in _EVIDENCE:
            table[name][rows] = evidence[name]
    return table | {"name_likeness_gap": candidates.gap(table["name_likeness"])}


def _worth_comparing(passage: Passage, candidates: Candidates) -> Array:
    """Comparing is slow. Of a wiki's entities, it tells something only where the name has a title, or is none of theirs."""
    is_guessed = ~candidates.found[
        :, [Lookup.FOLDED, Lookup.LONG_FORM, Lookup.QUALIFIED, Lookup.VARIANT]
    ].any(axis=1)
    is_titled = np.array([query.gender != Gender.UNKNOWN for query in passage.queries])[candidates.query]
    return np.asarray(candidates.facts["in_own_list"] | is_guessed | is_titled)


def _nearest_name(query: Query, entity: int, kb: KnowledgeBase) -> str:
    card = kb.card(entity)
    names = [form for name in (card["name"], *card.get("aliases", ())) for form in known_forms(name)]
    cores = [" ".join(parse(name).words) for name in names]
    return names[process.extractOne(fold(query.text), cores, scorer=fuzz.token_sort_ratio)[2]]


GROUP = FeatureGroup("parts", "names", FEATURES, compute, collective=True)
