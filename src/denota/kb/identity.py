"""Whether two things that share an id are one entity, or two that were numbered alike."""

import numpy as np
from rapidfuzz.distance import OSA

from denota.kb.additions import GENERATED_PREFIX, NAMED_PREFIX, Entry
from denota.kb.described import described_words
from denota.kb.hashed import hashed
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import type_name
from denota.languages import all_languages
from denota.text.dates import Life
from denota.text.normalize import fold, without_qualifier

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
    name, other = _words(known["name"]), _words(given["name"])
    if _are_alike(name, other):
        return True
    if known.get("type") and given.get("type") and known["type"] != given["type"]:
        return False
    if name in map(_words, given.get("aliases", ())) or other in map(_words, known.get("aliases", ())):
        return True
    shorter, longer = sorted([name, other], key=len)
    has_middle_names = len(shorter) > 1 and shorter[0] == longer[0] and shorter[-1] == longer[-1]
    # The page `Paris` is not Paris Hilton, but a client numbered 17 may well grow a second word.
    return set(shorter) < set(longer) and (has_middle_names or known["id"] != known["name"])


def _words(name: str) -> list[str]:
    words = fold(without_qualifier(name)).split()
    for each in all_languages():
        while len(words) > 1 and words[-1] in each.legal_forms:
            words.pop()
        while len(words) > 1 and (words[0] in each.articles or words[0] in each.honorifics):
            words.pop(0)
    return words or [name]


def _are_alike(name: list[str], other: list[str]) -> bool:
    if "".join(name) == "".join(other) or sorted(name) == sorted(other):
        return True
    differing = [pair for pair in zip(name, other, strict=False) if pair[0] != pair[1]]
    if len(name) != len(other) or len(differing) != 1:
        return False
    word, variant = differing[0]
    # A last letter tells Fernando from Fernanda, and a digit one branch from the next.
    is_slip = (word + variant).isalpha() and (word[-1] == variant[-1] or word[:-1] != variant[:-1])
    return is_slip and max(len(word), len(variant)) >= _LETTERS_FOR_TYPO and OSA.distance(word, variant) == 1
