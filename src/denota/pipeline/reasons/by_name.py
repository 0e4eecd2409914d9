"""Reasons for a link that lie in the name itself, and in how well known its meanings are."""

from denota.kb.schema import FULL_NAME, NameKind
from denota.pipeline.reasons.case import KINDS, Case, Ground, shortened
from denota.pipeline.shapes import Lookup
from denota.text.normalize import name_key, without_qualifier

_FAR_MORE = 3
_WAYS = (
    (NameKind.DEMONYM, "{} is the word for its people"),
    (NameKind.ABBREVIATION, "{} is its abbreviation"),
    (FULL_NAME, "{} is another name for it"),
    (NameKind.CODE, "{} is a code for it"),
    (NameKind.ACRONYM, "{} matches its initials"),
    (NameKind.DISAMBIGUATED, "The wiki lists it among the meanings of {}"),
    (NameKind.SURNAME | NameKind.PART, "{} is part of its name"),
)


def _share_of_links(case: Case) -> str | None:
    candidates, row = case.outcome.shortlist.candidates, case.winner.row
    # A name in capitals or without its accents has few links as it is spelt.
    for lookup in Lookup.FOLDED, Lookup.SPELLED:
        own, total = int(candidates.links[row, lookup]), int(candidates.total_links[case.number, lookup])
        name = "this name" if lookup == Lookup.FOLDED else "this very spelling"
        if own == total > 0:
            return (
                f"Every link in the wiki with {name} goes to it"
                if own > 1
                else f"The wiki's one link with {name} goes to it"
            )
        if 2 * own > total:
            return f"Most links in the wiki with {name} go to it: {own:,} of {total:,}"
    own = int(candidates.links[row, Lookup.FOLDED])
    if case.rival and own > candidates.links[case.rival.row, Lookup.FOLDED]:
        return f"More links in the wiki with this name go to it than to {case.rival_name}"
    return None


def _share_on_the_web(case: Case) -> str | None:
    candidates = case.outcome.shortlist.candidates
    own = candidates.external[case.winner.row, Lookup.FOLDED]
    is_most = 2 * own > candidates.total_external[case.number, Lookup.FOLDED]
    return "On the web, most links with this name go to it" if is_most else None


def _way_of_naming(case: Case) -> str | None:
    winner, rival, name = case.winner, case.rival, f"“{case.winner.written}”"
    kinds = int(case.outcome.shortlist.candidates.kinds[winner.row, Lookup.FOLDED])
    if (
        kinds & (NameKind.TITLE | NameKind.BASE)
        or name_key(without_qualifier(winner.entity.name)) == case.query.key
    ):
        if not len(case.namesakes):
            return "Nothing else in the knowledge base has just this name"
        if (
            kinds & NameKind.TITLE
            and not winner.facts["from_list"]
            and name_key(winner.entity.id) == case.query.key
        ):
            return f"It is what the wiki means by the plain title “{winner.entity.id}”"
        if (
            rival
            and rival.match[Lookup.FOLDED] < 4
            and name_key(without_qualifier(rival.entity.name)) != case.query.key
        ):
            return f"{name} is its main name, and not that of {case.rival_name}"
        return None if rival else f"{name} is its name"
    if way := next((way for kind, way in _WAYS if kinds & kind), None):
        return way.format(name)
    if winner.match[Lookup.VARIANT] >= 3:
        return f"{name} is another form of one of its names"
    if winner.match[Lookup.SHORTER] >= 3:
        return f"{name} is one of its names, with more words"
    if winner.match[Lookup.NGRAMS] >= 3 and not winner.match[Lookup.FOLDED]:
        return f"{name} is spelt much like one of its names"
    return None


def bare_fact(case: Case) -> list[str]:
    """For a winner that nothing plain sets apart from its namesakes."""
    return [f"“{case.winner.written}” is one of its names"] if case.winner.match[Lookup.FOLDED] >= 3 else []


def _fuller_name(case: Case) -> str | None:
    if case.query.long_form and case.winner.match[Lookup.LONG_FORM] >= 2:
        return f"The text also has the fuller name “{shortened(case.query.long_form)}”"
    return None


def _named_again(case: Case) -> str | None:
    again = (
        each for each in case.others if each.number == case.winner.number and each.query.key != case.query.key
    )
    return next((f"The text also calls it “{each.written}”" for each in again), None)


def _better_known(case: Case) -> str | None:
    own = case.winner.facts
    if not case.rival or own["from_list"] or case.rival.facts["from_list"]:
        return None
    for count, words in ("links", "links to it"), ("mentions", "names it"):
        mine, theirs = int(own[count]), int(case.rival.facts[count])
        if mine > theirs + 1:
            often = "far more often" if mine >= _FAR_MORE * (theirs + 1) else "more often"
            return f"It is better known than {case.rival_name}: the wiki {words} {often}"
    return None


def _in_list(case: Case) -> str | None:
    return "Your list has it under this very name" if case.winner.feature("is_listed_name") == 1 else None


def _more_popular(case: Case) -> str | None:
    is_ahead = case.rival and case.winner.facts["popularity"] > case.rival.facts["popularity"]
    return f"Your list gives it a higher popularity than {case.rival_name}" if is_ahead else None


def _same_type(case: Case) -> str | None:
    kind = case.winner.entity.type
    if (
        kind is None
        or kind == "MISC"
        or kind != case.reads_as
        or (case.rival and case.rival.entity.type == kind)
    ):
        return None
    return f"The name reads here as that of {KINDS[kind]}, and it is one"


SPELLING = """
match is_title is_base is_alias is_bold is_primary is_surname is_part is_acronym is_demonym is_abbreviation
is_code on_disambiguation namesakes rivals exact_key equal contains starts_ ends_ shared_words jaccard
levenshtein jaro best_equal best_contains best_starts best_ends best_shared best_jaccard best_levenshtein
best_jaro soft_ name_likeness paired_share own_unpaired other_unpaired weakest_ same_first same_last
"""
GROUNDS = (
    Ground(_share_of_links, "prior name_links name_usual name_total"),
    Ground(_share_on_the_web, "external_prior"),
    Ground(_in_list, "in_your_list is_listed_name listed_namesakes"),
    Ground(_way_of_naming, SPELLING),
    Ground(_fuller_name, "match_long_form prior_long_form long_form has_long_form"),
    Ground(_named_again, "named_elsewhere also_candidate"),
    Ground(_better_known, "pagerank links_share links$ named_in length other_names owns_word"),
    Ground(_more_popular, "popularity"),
    Ground(_same_type, "type_agrees setting_agrees stands_as reads_as is_PER is_ORG is_LOC is_MISC"),
)
