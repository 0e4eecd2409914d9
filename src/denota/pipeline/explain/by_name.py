"""Reasons for a link that lie in the name itself, and in how well known its meanings are."""

from denota.kb.schema import FULL_NAME, NameKind
from denota.pipeline.explain.contest import Contest, Statement
from denota.pipeline.explain.wording import KINDS, shortened
from denota.pipeline.features.group import Ground
from denota.pipeline.tables import Directness, Lookup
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


def _share_of_links(contest: Contest) -> str | None:
    candidates, row = contest.outcome.candidates, contest.winner.row
    # A name in capitals or without its accents has few links as it is spelt.
    for lookup in Lookup.FOLDED, Lookup.SPELLED:
        own, total = (
            int(candidates.links[row, lookup]),
            int(candidates.total_links[contest.winner.row, lookup]),
        )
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
    if contest.rival and own > candidates.links[contest.rival.row, Lookup.FOLDED]:
        return f"More links in the wiki with this name go to it than to {contest.rival_name}"
    return None


def _share_on_the_web(contest: Contest) -> str | None:
    candidates = contest.outcome.candidates
    own = candidates.external[contest.winner.row, Lookup.FOLDED]
    is_most = 2 * own > candidates.total_external[contest.winner.row, Lookup.FOLDED]
    return "On the web, most links with this name go to it" if is_most else None


def _way_of_naming(contest: Contest) -> str | None:
    winner, rival, name = contest.winner, contest.rival, f"“{contest.winner.written}”"
    kinds = winner.kinds
    if (
        winner.match[Lookup.FOLDED] == Directness.BY_ITS_OWN_NAME
        or name_key(without_qualifier(winner.entity.name)) == contest.query.key
    ):
        if not len(contest.namesakes):
            return "Nothing else in the knowledge base has just this name"
        if (
            kinds & NameKind.TITLE.value
            and not winner.facts["from_list"]
            and name_key(winner.entity.id) == contest.query.key
        ):
            return f"It is what the wiki means by the plain title “{winner.entity.id}”"
        if (
            rival
            and rival.match[Lookup.FOLDED] < Directness.BY_ITS_OWN_NAME
            and name_key(without_qualifier(rival.entity.name)) != contest.query.key
        ):
            return f"{name} is its main name, and not that of {contest.rival_name}"
        return None if rival else f"{name} is its name"
    if way := next((way for kind, way in _WAYS if kinds & int(kind)), None):
        return way.format(name)
    if winner.match[Lookup.VARIANT] >= Directness.BY_ANOTHER_NAME:
        return f"{name} is another form of one of its names"
    if winner.match[Lookup.SHORTER] >= Directness.BY_ANOTHER_NAME:
        return f"{name} is one of its names, with more words"
    if winner.match[Lookup.NGRAMS] >= Directness.BY_ANOTHER_NAME and not winner.match[Lookup.FOLDED]:
        return f"{name} is spelt much like one of its names"
    return None


def bare_fact(contest: Contest) -> list[str]:
    """For a winner that nothing plain sets apart from its namesakes."""
    return (
        [f"“{contest.winner.written}” is one of its names"]
        if contest.winner.match[Lookup.FOLDED] >= Directness.BY_ANOTHER_NAME
        else []
    )


def _fuller_name(contest: Contest) -> str | None:
    if contest.query.long_form and contest.winner.match[Lookup.LONG_FORM] >= Directness.BY_LINKS:
        return f"The text also has the fuller name “{shortened(contest.query.long_form)}”"
    return None


def _named_again(contest: Contest) -> str | None:
    again = (
        each
        for each in contest.others
        if each.number == contest.winner.number and each.query.key != contest.query.key
    )
    return next((f"The text also calls it “{each.written}”" for each in again), None)


def _better_known(contest: Contest) -> str | None:
    own = contest.winner.facts
    if not contest.rival or own["from_list"] or contest.rival.facts["from_list"]:
        return None
    for count, words in ("links", "links to it"), ("mentions", "names it"):
        mine, theirs = int(own[count]), int(contest.rival.facts[count])
        if mine > theirs + 1:
            often = "far more often" if mine >= _FAR_MORE * (theirs + 1) else "more often"
            return f"It is better known than {contest.rival_name}: the wiki {words} {often}"
    return None


def _in_list(contest: Contest) -> str | None:
    return "Your list has it under this very name" if contest.feature("is_listed_name") == 1 else None


def _more_popular(contest: Contest) -> str | None:
    is_ahead = contest.rival and contest.winner.facts["popularity"] > contest.rival.facts["popularity"]
    return f"Your list gives it a higher popularity than {contest.rival_name}" if is_ahead else None


def _same_type(contest: Contest) -> str | None:
    kind = contest.winner.entity.type
    if (
        kind is None
        or kind == "MISC"
        or kind != contest.query.reads_as
        or (contest.rival and contest.rival.entity.type == kind)
    ):
        return None
    return f"The name reads here as that of {KINDS[kind]}, and it is one"


SUPPORTS: dict[Statement, Ground] = {
    _share_of_links: Ground.SHARE_OF_LINKS,
    _share_on_the_web: Ground.SHARE_ON_THE_WEB,
    _in_list: Ground.OWN_LIST,
    _way_of_naming: Ground.SPELLING,
    _fuller_name: Ground.FULLER_NAME,
    _named_again: Ground.NAMED_AGAIN,
    _better_known: Ground.FAME,
    _more_popular: Ground.POPULARITY,
    _same_type: Ground.TYPE,
}
