"""Reasons for a link that lie in the words and the other names of the text."""

from denota.pipeline.explain.contest import Contest, Statement
from denota.pipeline.explain.wording import listed
from denota.pipeline.features.group import Ground

_CHECKED_NAMES = 12
_LEAST_SHARED_ARTICLES = 2


def _quoted(words: list[str]) -> str:
    return ("the words " if len(words) > 1 else "the word ") + listed([f"“{word}”" for word in words], 3)


def _shared_words(contest: Contest) -> str | None:
    words = contest.shared_words("body", "lead")
    return f"Its {contest.winner.page} shares {_quoted(words)} with the text" if words else None


def _words_around_links(contest: Contest) -> str | None:
    told = contest.shared_words("body", "lead")[:3]
    words = [word for word in contest.shared_words("context") if word not in told]
    return f"Other texts that name it have {_quoted(words)} nearby, as this one does" if words else None


def _rest_of_title(contest: Contest) -> str | None:
    words = contest.shared_words("title")
    titles = contest.evidence.vectors("title")
    is_whole = len(titles[contest.winner.row]) == titles.sizes[contest.winner.row]
    return f"The text also has {_quoted(words)} from its full title" if words and is_whole else None


def _same_role(contest: Contest) -> str | None:
    word = contest.role(fitting=True)
    return (
        f"The text says “{word}” of this person, and its {contest.winner.page} has that word too"
        if word
        else None
    )


def _closer_subject(contest: Contest) -> str | None:
    if not (
        contest.rival and contest.feature("topic_cosine") > contest.feature("topic_cosine", contest.rival)
    ):
        return None
    return f"Its article is closer in subject to the text than the one on {contest.rival_name}"


def _links_out(contest: Contest) -> str | None:
    linked = contest.evidence.vectors("outlinks")[contest.winner.row]
    names = [each.written for each in contest.neighbours if each.number in linked]
    return f"Its {contest.winner.page} links to {listed(names)}, also named in the text" if names else None


def _links_in(contest: Contest) -> str | None:
    outlinks = contest.evidence.vectors("outlinks")
    citing = (
        each for each in contest.neighbours[:_CHECKED_NAMES] if contest.winner.number in outlinks[each.row]
    )
    return next(
        (f"The text also names {each.written}, whose {each.page} links to it" for each in citing), None
    )


def _cited_together(contest: Contest) -> str | None:
    inlinks = contest.evidence.vectors("inlinks")
    citing = inlinks[contest.winner.row].keys()
    shared = {
        each.written: len(citing & inlinks[each.row].keys()) for each in contest.neighbours[:_CHECKED_NAMES]
    }
    closest = max(shared, key=shared.__getitem__, default=None)
    if closest is None or shared[closest] < _LEAST_SHARED_ARTICLES:
        return None
    return f"The text also names {closest}, and other articles link to both"


def _alive_then(contest: Contest) -> str | None:
    if not (life := contest.life):
        return None
    year = next((year for year in contest.batch.years(contest.query.section) if life.holds(year)), None)
    return f"Its dates, {life}, take in the text's year, {year}" if year else None


SUPPORTS: dict[Statement, Ground] = {
    _alive_then: Ground.DATES,
    _shared_words: Ground.SHARED_WORDS,
    _words_around_links: Ground.WORDS_AROUND_LINKS,
    _rest_of_title: Ground.REST_OF_TITLE,
    _same_role: Ground.ROLE,
    _closer_subject: Ground.SUBJECT,
    _links_out: Ground.LINKS_OUT,
    _links_in: Ground.LINKS_IN,
    _cited_together: Ground.CITED_TOGETHER,
}
