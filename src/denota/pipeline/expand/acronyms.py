"""The name that an acronym stands for in its document: the one that defines it in brackets, or that has its initials."""

import re
from dataclasses import replace

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.names.tables import tables
from denota.pipeline.tables import Queries, Spans, Tokens, Trait, has
from denota.support.arrays import among, over_ranges
from denota.support.columns import strings
from denota.text.normalize import fold, name_key

_BRACKETED = re.compile(r"\s?\(([\w.&/-]{2,20})")
_ACRONYM = re.compile(r"(?:[A-ZÀ-Þ]\.?){2,8}")


def with_acronyms(kb: KnowledgeBase, tokens: Tokens, spans: Spans, queries: Queries) -> Queries:
    document = tokens.document[spans.first]
    names = list(zip(document.tolist(), queries.text.tolist(), strict=True))
    is_long = spans.leads & (spans.first < spans.last)
    long_forms, acronyms = {}, {}
    for row in (is_long & tokens.is_beside(spans.last, 1, Trait.OPENING)).nonzero()[0].tolist():
        bracket, (own_document, long) = _BRACKETED.match(tokens.texts.joined, spans.end[row]), names[row]
        if bracket and _abbreviates(bracket[1], long):
            long_forms[own_document, bracket[1]], acronyms[names[row]] = long, bracket[1]
    is_short = (spans.first == spans.last) & has(tokens.traits[spans.first], Trait.UPPER_CASE)
    by_letters = {
        (own_document, short.replace(".", "")): long for (own_document, short), long in long_forms.items()
    }
    traits = tokens.words.traits
    is_initial = has(traits, Trait.CAPITALISED) & ~np.fromiter(
        map(tables().forms_of_address.__contains__, tokens.words.key), bool
    )
    initial = np.where(is_initial, strings(word[0] for word in tokens.words.text), "")[tokens.word]
    initial[1:][tokens.start[1:] == tokens.end[:-1]] = ""  # Anglo-Saxon has one
    rows = (is_long & among(document, document[is_short])).nonzero()[0]
    for row, letters in zip(
        rows.tolist(), over_ranges(np.add, initial, spans.first[rows], spans.last[rows]), strict=True
    ):
        by_letters.setdefault((names[row][0], letters), names[row][1])
    for own_document, short in map(names.__getitem__, is_short.nonzero()[0].tolist()):
        if _ACRONYM.fullmatch(short) and (found := by_letters.get((own_document, short.replace(".", "")))):
            long_forms[own_document, short] = found
    return replace(
        queries,
        long_form=strings(long_forms.get(name, "") for name in names),
        acronym=strings(acronyms.get(name, "") for name in names),
    )


def _abbreviates(short: str, long: str) -> bool:
    letters, capitals = iter(fold(long)), sum(map(str.isupper, short))
    return 2 <= capitals <= 10 and " " in long and all(each in letters for each in name_key(short))
