"""Reasons why the best candidate was turned down."""

from denota.kb.schema import ENTITY, NameKind, type_code
from denota.pipeline.explain.by_place import NEAR_KM, TOWNS, nearest_town
from denota.pipeline.explain.contest import Contest, Statement
from denota.pipeline.explain.wording import KINDS, about, shortened
from denota.pipeline.features.group import Ground
from denota.pipeline.tables import Directness, Lookup
from denota.text.normalize import name_key

_SMALL_TOWN = 20_000
_CLOSE_SCORES = 0.7
_SELDOM = 3
_CONFLICTS = {
    "same_ordinal": "The closest match's name has another number or generation",
    "same_gender": "The name and the closest match's are not of one gender",
    "same_order": "The closest match's name has these words in another order",
}


def _other_type(contest: Contest) -> str | None:
    reads_as, kind = contest.query.reads_as, contest.winner.entity.type
    if reads_as is None or kind is None or reads_as == kind:
        return None
    use = (
        "does not read here as that of a person, organisation or place"
        if reads_as == "MISC"
        else f"reads here as that of {KINDS[reads_as]}"
    )
    named = contest.kb.facts(contest.kb.named(contest.query.key)[:, ENTITY])
    if len(named) and (named["type"] == type_code("LOC")).all() and kind == "LOC":
        return f"The name {use}, and the knowledge base has only places by it"
    return f"The name {use}, and the closest match is {'of another kind' if kind == 'MISC' else KINDS[kind]}"


def _outside_region(contest: Contest) -> str | None:
    region = contest.query.region
    if not region or contest.lies_in(region) or not contest.winner.holders:
        return None
    return f"The text names {region} right after it, and the closest match does not lie there"


def _other_name(contest: Contest) -> str | None:
    match = contest.winner.match
    if (
        max(match[Lookup.FOLDED], match[Lookup.VARIANT], match[Lookup.LONG_FORM])
        >= Directness.BY_ANOTHER_NAME
    ):
        return None
    if contest.winner.kinds & (NameKind.SURNAME | NameKind.PART):
        return f"“{contest.winner.written}” is only a part of the closest match's name"
    if not len(contest.namesakes):
        return "Nothing in the knowledge base has just this name"
    return f"“{contest.winner.written}” is not a full name of the closest match"


def _conflicting_part(contest: Contest) -> str | None:
    return next((words for name, words in _CONFLICTS.items() if contest.feature(name) == 0), None)


def _fuller_name_unknown(contest: Contest) -> str | None:
    fuller = contest.query.long_form
    if not fuller or len(contest.kb.named(name_key(fuller))) or contest.winner.match[Lookup.LONG_FORM]:
        return None
    return f"The text also has the fuller name “{shortened(fuller)}”, which the knowledge base lacks"


def _other_role(contest: Contest) -> str | None:
    word = contest.role(fitting=False)
    if not word or not contest.has_text:
        return None
    return f"The text says “{word}” of this person, which is no main word of the closest match's {contest.winner.page}"


def _age_given(contest: Contest) -> str | None:
    age = contest.feature("age_said")
    return (
        f"The text gives an age, {age:.0f}, as news often does for a private person"
        if age > 0 and contest.query.reads_as == "PER"
        else None
    )


def _few_links(contest: Contest) -> str | None:
    candidates = contest.outcome.candidates
    own, total = (
        int(candidates.links[contest.winner.row, Lookup.FOLDED]),
        int(candidates.total_links[contest.winner.row, Lookup.FOLDED]),
    )
    if contest.winner.facts["from_list"] or _SELDOM * own > total or not (total or contest.winner.is_named):
        return None
    if own:
        return f"Few links in the wiki with this name go to the closest match: {own:,} of {total:,}"
    return "No link in the wiki with this name goes to the closest match"


def _few_shared_words(contest: Contest) -> str | None:
    if (
        not contest.has_text
        or contest.winner.level
        or contest.vector(contest.winner, "body", "lead").keys() - contest.own_terms
    ):
        return None
    return f"Apart from the name, the text has none of the main words of the closest match's {contest.winner.page}"


def _unconnected(contest: Contest) -> str | None:
    linked = contest.evidence.vectors("outlinks")[contest.winner.row]
    if not linked or len(contest.neighbours) < 2 or any(each.number in linked for each in contest.neighbours):
        return None
    return f"The closest match's {contest.winner.page} has no known link to the text's other names"


def _far_away(contest: Contest) -> str | None:
    town = nearest_town(contest)
    if not town or (km := contest.winner.km_to(town.point)) < NEAR_KM:
        return None
    return f"The closest match is {about(km)} km from {town.written}, the nearest town that the text names"


def _small(contest: Contest) -> str | None:
    people = float(contest.winner.facts["population"])
    is_small = contest.winner.level in TOWNS and 0 < people < _SMALL_TOWN
    return f"The closest match is a small place, of {about(people)} people" if is_small else None


def _close_rival(contest: Contest) -> str | None:
    scores = contest.outcome.scores
    if (
        not (contest.rival and contest.rival.is_named)
        or scores[contest.winner.row] - scores[contest.rival.row] > _CLOSE_SCORES
    ):
        return None
    return f"The text does little to tell the closest match from {contest.rival_name}"


def _ordinary_word(contest: Contest) -> str | None:
    is_word = (
        " " not in contest.query.text and contest.batch.tokens.lexicon.word(contest.query.text).is_ordinary
    )
    return f"“{contest.winner.written}” is also an ordinary word" if is_word else None


def _other_time(contest: Contest) -> str | None:
    life = contest.life
    if not life or not (years := contest.batch.years(contest.query.section)) or any(map(life.holds, years)):
        return None
    return f"The closest match has the dates {life}, and the text's year is {years[0]}"


DOUBTS: dict[Statement, list[Ground]] = {
    _other_time: [Ground.DATES],
    _other_type: [Ground.TYPE],
    _outside_region: [Ground.STATED_REGION],
    _conflicting_part: [Ground.CONFLICTING_PART, Ground.SPELLING],
    _other_name: [Ground.SPELLING],
    _fuller_name_unknown: [Ground.FULLER_NAME],
    _other_role: [Ground.ROLE],
    _age_given: [Ground.AGE],
    _few_links: [Ground.SHARE_OF_LINKS],
    _few_shared_words: [Ground.SHARED_WORDS, Ground.WORDS_AROUND_LINKS],
    _unconnected: [Ground.LINKS_OUT, Ground.LINKS_IN, Ground.CITED_TOGETHER],
    _far_away: [Ground.DISTANCE],
    _small: [Ground.SIZE, Ground.LEVEL],
    _close_rival: [Ground.CLOSE_RIVAL],
    _ordinary_word: [Ground.ORDINARY_WORD],
}
