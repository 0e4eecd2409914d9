"""Reasons why the best candidate was turned down."""

from denota.kb.schema import ENTITY, NameKind, type_code
from denota.pipeline.reasons.by_name import SPELLING
from denota.pipeline.reasons.by_place import DISTANCES, NEAR_KM, STATED, TOWNS, nearest_town
from denota.pipeline.reasons.by_text import DATES
from denota.pipeline.reasons.case import KINDS, Case, Ground, about, shortened
from denota.pipeline.shapes import Lookup
from denota.text.normalize import name_key

_SMALL_TOWN = 20_000
_CLOSE_SCORES = 0.7
_SELDOM = 3
_CONFLICTS = {
    "same_ordinal": "The closest match's name has another number or generation",
    "same_gender": "The name and the closest match's are not of one gender",
    "same_order": "The closest match's name has these words in another order",
}


def _other_type(case: Case) -> str | None:
    reads_as, kind = case.reads_as, case.winner.entity.type
    if reads_as is None or kind is None or reads_as == kind:
        return None
    use = (
        "does not read here as that of a person, organisation or place"
        if reads_as == "MISC"
        else f"reads here as that of {KINDS[reads_as]}"
    )
    named = case.kb.facts(case.kb.named(case.query.key)[:, ENTITY])
    if len(named) and (named["type"] == type_code("LOC")).all() and kind == "LOC":
        return f"The name {use}, and the knowledge base has only places by it"
    return f"The name {use}, and the closest match is {'of another kind' if kind == 'MISC' else KINDS[kind]}"


def _outside_region(case: Case) -> str | None:
    region = case.query.qualifier
    if not region or case.winner.lies_in(region) or not case.winner.holders:
        return None
    return f"The text names {region} right after it, and the closest match does not lie there"


def _other_name(case: Case) -> str | None:
    match = case.winner.match
    if max(match[Lookup.FOLDED], match[Lookup.VARIANT], match[Lookup.LONG_FORM]) >= 3:
        return None
    if case.outcome.shortlist.candidates.kinds[case.winner.row, Lookup.FOLDED] & (
        NameKind.SURNAME | NameKind.PART
    ):
        return f"“{case.winner.written}” is only a part of the closest match's name"
    if not len(case.namesakes):
        return "Nothing in the knowledge base has just this name"
    return f"“{case.winner.written}” is not a full name of the closest match"


def _conflicting_part(case: Case) -> str | None:
    return next((words for name, words in _CONFLICTS.items() if case.winner.feature(name) == 0), None)


def _fuller_name_unknown(case: Case) -> str | None:
    fuller = case.query.long_form
    if not fuller or len(case.kb.named(name_key(fuller))) or case.winner.match[Lookup.LONG_FORM]:
        return None
    return f"The text also has the fuller name “{shortened(fuller)}”, which the knowledge base lacks"


def _other_role(case: Case) -> str | None:
    word = case.role(fitting=False)
    if not word or case.role(fitting=True) or not case.winner.bag("body", "lead"):
        return None
    return f"The text says “{word}” of this person, which is no main word of the closest match's {case.winner.page}"


def _age_given(case: Case) -> str | None:
    age = next((role.age for role in case.roles if role.age > 0), None) if case.reads_as == "PER" else None
    return f"The text gives an age, {age:.0f}, as news often does for a private person" if age else None


def _few_links(case: Case) -> str | None:
    candidates = case.outcome.shortlist.candidates
    own, total = (
        int(candidates.links[case.winner.row, Lookup.FOLDED]),
        int(candidates.total_links[case.number, Lookup.FOLDED]),
    )
    if case.winner.facts["from_list"] or _SELDOM * own > total or not (total or case.winner.is_named):
        return None
    if own:
        return f"Few links in the wiki with this name go to the closest match: {own:,} of {total:,}"
    return "No link in the wiki with this name goes to the closest match"


def _few_shared_words(case: Case) -> str | None:
    words = case.winner.bag("body", "lead")
    if not words or case.winner.level or any(term in case.words for term in words):
        return None
    return (
        f"Apart from the name, the text has none of the main words of the closest match's {case.winner.page}"
    )


def _unconnected(case: Case) -> str | None:
    linked = case.winner.bag("outlinks")
    if not linked or len(case.neighbours) < 2 or any(each.number in linked for each in case.neighbours):
        return None
    return f"The closest match's {case.winner.page} has no known link to the text's other names"


def _far_away(case: Case) -> str | None:
    town = nearest_town(case)
    if not town or (km := case.winner.km_to(town)) < NEAR_KM:
        return None
    return f"The closest match is {about(km)} km from {town.written}, the nearest town that the text names"


def _small(case: Case) -> str | None:
    people = float(case.winner.facts["population"])
    is_small = case.winner.level in TOWNS and 0 < people < _SMALL_TOWN
    return f"The closest match is a small place, of {about(people)} people" if is_small else None


def _close_rival(case: Case) -> str | None:
    scores = case.outcome.scores
    if (
        not (case.rival and case.rival.is_named)
        or scores[case.winner.row] - scores[case.rival.row] > _CLOSE_SCORES
    ):
        return None
    return f"The text does little to tell the closest match from {case.rival_name}"


def _ordinary_word(case: Case) -> str | None:
    is_word = " " not in case.query.text and case.outcome.passage.lexicon.word(case.query.text).is_ordinary
    return f"“{case.winner.written}” is also an ordinary word" if is_word else None


def _other_time(case: Case) -> str | None:
    years, life = case.outcome.passage.only.years, case.winner.life
    if not life or not years or any(map(life.holds, years)):
        return None
    return f"The closest match has the dates {life}, and the text's year is {years[0]}"


GROUNDS = (
    Ground(_other_time, DATES),
    Ground(_other_type, "type_agrees setting_agrees stands_as reads_as is_PER is_ORG is_LOC is_MISC"),
    Ground(_outside_region, STATED),
    Ground(_conflicting_part, "same_ordinal same_gender same_order name_likeness"),
    Ground(_other_name, SPELLING),
    Ground(_fuller_name_unknown, "match_long_form long_form has_long_form"),
    Ground(_other_role, "role_fits calling_said trade_said"),
    Ground(_age_given, "age_said"),
    Ground(_few_links, "prior name_links name_usual name_total"),
    Ground(_few_shared_words, "body_ lead_ best_text context_"),
    Ground(_unconnected, "links_out links_in shared_names cited_together"),
    Ground(_far_away, DISTANCES),
    Ground(_small, "population town_population level$"),
    Ground(_close_rival, "score_margin score_share score_lead dixon_q"),
    Ground(_ordinary_word, "usually_capitalised lower_case modifies"),
)
