"""Reasons for a link that lie in the words and the other names of the text."""

from denota.pipeline.reasons.case import Case, Ground, listed

DATES = "life_ date_fit born_by"
_CHECKED_NAMES = 12
_LEAST_SHARED_ARTICLES = 2


def _quoted(words: list[str]) -> str:
    return ("the words " if len(words) > 1 else "the word ") + listed([f"“{word}”" for word in words], 3)


def _shared_words(case: Case) -> str | None:
    words = case.shared_words("body", "lead")
    return f"Its {case.winner.page} shares {_quoted(words)} with the text" if words else None


def _words_around_links(case: Case) -> str | None:
    told = case.shared_words("body", "lead")[:3]
    words = [word for word in case.shared_words("context") if word not in told]
    return f"Other texts that name it have {_quoted(words)} nearby, as this one does" if words else None


def _rest_of_title(case: Case) -> str | None:
    words = case.shared_words("title")
    own = case.outcome.passage.terms.of(case.query.text).tolist()
    is_whole = all(term in case.words or term in own for term in case.winner.bag("title"))
    return f"The text also has {_quoted(words)} from its full title" if words and is_whole else None


def _same_role(case: Case) -> str | None:
    word = case.role(fitting=True)
    return (
        f"The text says “{word}” of this person, and its {case.winner.page} has that word too"
        if word
        else None
    )


def _closer_subject(case: Case) -> str | None:
    likeness = case.outcome.shortlist.table.get("topic_cosine")
    if likeness is None or not case.rival or not likeness[case.winner.row] > likeness[case.rival.row]:
        return None
    return f"Its article is closer in subject to the text than the one on {case.rival_name}"


def _links_out(case: Case) -> str | None:
    linked = case.winner.bag("outlinks")
    names = [each.written for each in case.neighbours if each.number in linked]
    return f"Its {case.winner.page} links to {listed(names)}, also named in the text" if names else None


def _links_in(case: Case) -> str | None:
    citing = (each for each in case.neighbours[:_CHECKED_NAMES] if case.winner.number in each.bag("outlinks"))
    return next(
        (f"The text also names {each.written}, whose {each.page} links to it" for each in citing), None
    )


def _cited_together(case: Case) -> str | None:
    citing = case.winner.bag("inlinks").keys()
    shared = {
        each.written: len(citing & each.bag("inlinks").keys()) for each in case.neighbours[:_CHECKED_NAMES]
    }
    closest = max(shared, key=shared.__getitem__, default=None)
    if closest is None or shared[closest] < _LEAST_SHARED_ARTICLES:
        return None
    return f"The text also names {closest}, and other articles link to both"


def _alive_then(case: Case) -> str | None:
    if not (life := case.winner.life):
        return None
    year = next((year for year in case.outcome.passage.only.years if life.holds(year)), None)
    return f"Its dates, {life}, take in the text's year, {year}" if year else None


GROUNDS = (
    Ground(_alive_then, DATES),
    Ground(_shared_words, "body_ lead_ best_text"),
    Ground(_words_around_links, "context_"),
    Ground(_rest_of_title, "title_rest title_in_passage"),
    Ground(_same_role, "role_fits calling_said trade_said"),
    Ground(_closer_subject, "topic_ same_top_topic"),
    Ground(_links_out, "links_out shared_names shared_places"),
    Ground(_links_in, "links_in local_pagerank"),
    Ground(_cited_together, "cited_together"),
)
