"""What speaks for and against two senses being one, as named features."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from operator import and_, mul
from typing import NamedTuple

import numpy as np

from denota.kb.schema import ORGANISATION, PERSON, PLACE
from denota.models.scorers import Table
from denota.names.compare import NamePair, compare
from denota.names.likeness import likeness
from denota.names.variants import Form
from denota.resolve.cluster.sense import Sense
from denota.text.lexicon import GIVEN_NAME, SURNAME

_WEIGHTIEST = 12
_COMPARED = ("paired_share", "other_unpaired_heads", "other_unpaired_digits", "other_unpaired_generation")


class Crowd(NamedTuple):
    """Who else in the collection goes by a name, or could."""

    documents: int  # that have just that name
    fuller: list[tuple[Sense, Form]]  # the commonest first
    fuller_documents: int


class Pair(NamedTuple):
    one: Sense  # which would join the other
    other: Sense
    form: Form  # that its name is of the other's
    crowd: Crowd  # of its name


def evidence(pairs: Sequence[Pair]) -> Table:
    sets = cache(lambda sense: (set(sense.context), set(sense.company)))
    rows = [_of_names(pair) | _of_counts(pair) | _of_contexts(pair.one, pair.other, sets) for pair in pairs]
    columns = np.array([list(row.values()) for row in rows], np.float32).T
    return {**dict(zip(rows[0], columns, strict=True)), **_of_comparer(pairs)}


def name_pair(pair: Pair) -> NamePair:
    return NamePair(pair.one.name, pair.other.name, pair.other.parsed.type)


def _of_comparer(pairs: Sequence[Pair]) -> Table:
    """NaN for equal names."""
    unequal = [at for at, pair in enumerate(pairs) if pair.form != Form.SAME]
    compared = compare(name_pair(pairs[at]) for at in unequal)
    columns = np.full((1 + len(_COMPARED), len(pairs)), np.nan, np.float32)
    columns[:, unequal] = [likeness(compared), *map(compared.__getitem__, _COMPARED)]
    return dict(zip(("likeness", *_COMPARED), columns, strict=True))


def _of_names(pair: Pair) -> dict[str, float]:
    one, other = pair.one, pair.other
    own, others = one.wording, other.wording
    agreeing = sum(map(mul, one.votes, other.votes))
    return {
        "form": pair.form,
        "words": one.words,
        "letters": len(one.name),
        "other_words": other.words,
        "other_letters_a_word": len(other.name) / other.words,
        "acronyms": one.acronym + other.acronym,
        "starts_as_given_name": bool(own.first_lists & GIVEN_NAME),
        "ends_as_surname": bool(own.last_lists & SURNAME),
        "least_capitals": own.least_capitals,
        "most_capitals": own.most_capitals,
        "fame": own.fame,
        "other_fame": others.fame,
        "other_starts_as_given_name": bool(others.first_lists & GIVEN_NAME),
        "other_least_capitals": others.least_capitals,
        "person": one.votes[PERSON] / one.documents,
        "organisation": one.votes[ORGANISATION] / one.documents,
        "place": one.votes[PLACE] / one.documents,
        "other_person": other.votes[PERSON] / other.documents,
        "types_agree": agreeing / sum(one.votes) / sum(other.votes),
        "types_sure": min(max(one.votes) / one.documents, max(other.votes) / other.documents),
        "has_outside": bool(one.outside),
        "other_has_outside": bool(other.outside),
        "same_outside": one.outside == other.outside if one.outside and other.outside else math.nan,
    }


def _of_counts(pair: Pair) -> dict[str, float]:
    one, other, crowd = pair.one, pair.other, pair.crowd
    commonest = crowd.fuller[0][0].documents if crowd.fuller else math.nan
    among = crowd.documents if pair.form == Form.SAME else crowd.fuller_documents
    return {
        "documents": one.documents,
        "other_documents": other.documents,
        "other_in_full": other.in_full,
        "other_share": other.documents / max(among, 1),
        "other_to_name": other.documents / max(crowd.documents, 1),
        "name_documents": crowd.documents,
        "fuller_names": len(crowd.fuller),
        "commonest_fuller": commonest,
        "commonest_fuller_share": commonest / max(crowd.fuller_documents, 1),
    }


def _of_contexts(
    one: Sense, other: Sense, sets: Callable[[Sense], tuple[set[int], set[int]]]
) -> dict[str, float]:
    terms, company = map(and_, sets(one), sets(other))
    # Texts in two languages share few terms, whatever they are about.
    shared = len(terms) if one.lang == other.lang else math.nan
    return {
        "same_document": one.document == other.document >= 0,
        "terms": len(one.context),
        "other_terms": len(other.context),
        "shared_terms": shared,
        "terms_overlap": shared / math.sqrt(len(one.context) * len(other.context) + 1),
        "shared_weighty_terms": min(shared, len(terms.intersection(one.context[:_WEIGHTIEST]))),
        "company": min(len(one.company), len(other.company)),
        "shared_company": len(company),
        "company_overlap": len(company) / math.sqrt(len(one.company) * len(other.company) + 1),
    }
