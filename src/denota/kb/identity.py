"""Whether two things that share an id are one entity, or two that were numbered alike."""

from collections.abc import Mapping

import numpy as np

from denota.kb.additions import GENERATED_PREFIX, NAMED_PREFIX, Entry
from denota.kb.described import described_words
from denota.kb.hashed import hashed
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import type_name
from denota.names.compare import NamePair, compare
from denota.names.parse import parse
from denota.names.parts import conflict
from denota.text.dates import Life
from denota.text.normalize import without_qualifier

# In a shorter word, one letter makes another name: Mario and Maria.
_LETTERS_FOR_TYPO = 7


def find_own(kb: KnowledgeBase, entity_id: str) -> int | None:
    """Not by a Wikidata id, which a user's own may resemble by chance."""
    row = kb.find(entity_id)
    is_wikidatas = row is not None and entity_id == kb.card(row).get("qid") != kb.id(row)
    return None if is_wikidatas else row


def as_entry(kb: KnowledgeBase, row: int, entity_id: str) -> Entry:
    card, code = kb.card(row), kb.facts(np.array([row]))["type"][0]
    entry = {"id": entity_id, "name": card["name"], "aliases": card.get("aliases", [])}
    if entity_id.startswith(NAMED_PREFIX):  # Such an id says nothing that the name does not.
        return entry | described_entry(kb, row, entity_id)
    return entry | {"type": type_name(code)}


def described_entry(kb: KnowledgeBase, row: int, entity_id: str) -> Entry:
    """With what tells it from a namesake, as its list's row had it."""
    card, (facts,) = kb.card(row), kb.facts(np.array([row]))
    entry = {"id": entity_id, "name": card["name"], "type": type_name(facts["type"])}
    entry |= {field: card.get(field) for field in ("description", "contexts", "url", "same_as")}
    entry |= {field: float(facts[field]) for field in ("lat", "lon") if not np.isnan(facts[field])}
    entry |= {"dates": str(Life(*card["life"])) if "life" in card else None}
    return {field: value for field, value in entry.items() if value is not None}


def facts_differ(one: Entry, other: Entry) -> bool:
    both = one.keys() & other.keys()
    if "same_as" in both and set(one["same_as"]).isdisjoint(other["same_as"]):
        return True
    return any(one[field] != other[field] for field in both & {"type", "url", "dates", "lat", "lon"})


def are_namesakes(one: Entry, other: Entry) -> bool:
    """Whether two lists made the same id from a name for two entities. Of one, a list would only say more or less."""
    if not one["id"].startswith(NAMED_PREFIX):
        return False
    words, other_words = described_words(one), described_words(other)
    return facts_differ(one, other) or not (words <= other_words or other_words <= words)


def built_entry(kb: KnowledgeBase, entity_id: str) -> Entry:
    """What a KB says of an id's names and type, and nothing if it lacks the id."""
    row = find_own(kb, entity_id)
    return {} if row is None else as_entry(kb, row, entity_id)


def takes_added_id(newcomer: Entry, addition: Entry, built: KnowledgeBase) -> bool:
    """Whether new tables have an addition's id for something that neither it nor the old tables meant."""
    key = newcomer["id"]
    if are_namesakes(newcomer, addition) and find_own(built, key) is None:
        return True
    return not any(is_same_entity(newcomer, each) for each in (addition, built_entry(built, key)) if each)


def is_same_entity(known: Entry, given: Entry) -> bool:
    """When in doubt it is not: a refusal costs a second try, and a wrong merge mixes up two entities."""
    if given["id"].startswith(GENERATED_PREFIX) and known.get("contexts") and given.get("contexts"):
        # Such an id is made from a name, so namesakes in two collections may both have it.
        ours, theirs = ({*each["contexts"], hashed("\n".join(each["contexts"]))} for each in (known, given))
        return not ours.isdisjoint(theirs)
    written = [without_qualifier(each["name"]) for each in (known, given)]
    name, other = map(parse, written)
    if not name.key or not other.key:
        return written[0] == written[1]
    evidence = {feature: values[0] for feature, values in compare([NamePair(*written)]).items()}
    is_sibling = bool(conflict(name, other)) or evidence["same_branch"] == 0
    if not is_sibling and (name.key == other.key or _is_respelt(evidence)):
        return True
    if known.get("type") and given.get("type") and known["type"] != given["type"]:
        return False
    for own, entry in (name, given), (other, known):
        if any(own.key == parse(without_qualifier(alias)).key for alias in entry.get("aliases", ())):
            return True
    shorter, longer = sorted([name.words, other.words], key=len)
    has_middle_names = len(shorter) > 1 and evidence["same_first"] and evidence["same_last"]
    # The page `Paris` is not Paris Hilton, but a client numbered 17 may well grow a second word.
    return (
        not is_sibling
        and set(shorter) < set(longer)
        and bool(has_middle_names or known["id"] != known["name"])
    )


def _is_respelt(evidence: Mapping[str, float]) -> bool:
    """Whether two names have the same words in any order, but for one typo. Fernando is no typo of Fernanda."""
    differing = evidence["own_words"] - evidence["equal_words"]
    if evidence["own_words"] != evidence["other_words"] or differing != 1:
        return evidence["own_words"] == evidence["other_words"] == evidence["equal_words"]
    longest = evidence["weakest_letters"] + abs(evidence["weakest_extra_letters"])
    is_other_ending = evidence["weakest_only_ending"] and not evidence["weakest_extra_letters"]
    return bool(evidence["weakest_edits"] == 1 and longest >= _LETTERS_FOR_TYPO and not is_other_ending)
