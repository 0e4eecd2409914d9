"""What the name itself is like. The same for all its candidates, so it only sets how to weigh the rest."""

import re
from functools import lru_cache

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup
from denota.pipeline.shapes import Candidates, Lookup, Passage, Stretch
from denota.support.arrays import Array
from denota.text.lexicon import CITY, COUNTRY, REGION, TOWN, Lexicon

_NEXT_WORD = re.compile(r" (\w{1,40})")
FEATURES = {
    "words": "words in the name",
    "letters": "letters in the name",
    "upper_case": "the name is in capitals",
    "lower_case": "the name is in lower case",
    "usually_capitalised": "how usually its least name-like word is capitalised",
    "occurrences": "times the name occurs",
    "has_long_form": "the text has a fuller form of the name",
    "has_qualifier": "a place name follows it",
    "modifies": "share of its occurrences that stand right before an ordinary word, as an adjective does",
    "is_given": "the span was given, and not found",
    "is_typed": "its type was given",
    "has_honorific": "a title such as Mr. stands before it",
    "names_place": "the largest kind of place that has the name, whatever the KB has",
    "passage_words": "length of the text",
    "passage_names": "names in the text",
    "name_in_kb_text": "how common the name is in the KB's text",
    "rivals": "candidates for the name",
    "long_form_known": "the KB knows the fuller form",
}


@lru_cache(4000)
def _written(text: str, folded: str, lexicon: Lexicon) -> tuple[float, ...]:
    words = text.split() or ["-"]
    least_capitalised = min(lexicon.word(word).capitals or 8 for word in {words[0], words[-1]})
    spaces = folded.count(" ")
    return spaces + 1, len(folded) - spaces, text.isupper(), text.islower(), least_capitalised


def _modifies(stretch: Stretch, end: int) -> bool:
    following, stop_words = (
        _NEXT_WORD.match(stretch.text, end - stretch.offset),
        stretch.reading.lang.stop_words,
    )
    return following is not None and following[1].islower() and following[1] not in stop_words


def of_queries(passage: Passage, numbers: Array) -> Table:
    queries, stretch = [passage.queries[number] for number in numbers.tolist()], passage.stretch_of[numbers]
    rows = [
        (
            *_written(query.text, query.folded, passage.lexicon),
            min(max(sum(name.leads for name in query.names), 1), 5),
            query.long_form is not None,
            query.qualifier is not None,
            sum(_modifies(passage.stretches[own], name.end) for name in query.names) / len(query.names),
            query.names[0].given,
            query.names[0].typed,
            any(name.titled for name in query.names),
            (passage.lexicon.lists(query.key) & (TOWN | CITY | REGION | COUNTRY)).bit_length(),
        )
        for query, own in zip(queries, stretch.tolist(), strict=True)
    ]
    table = dict(zip(FEATURES, np.array(rows, np.float32).T, strict=False))
    leads = [any(name.leads for name in query.names) for query in passage.queries]
    seen = np.log1p(passage.kb.occurrences([query.text for query in queries]), dtype=np.float64)
    return table | {
        "passage_words": np.log1p(np.diff(passage.words.bounds))[stretch],
        "passage_names": np.bincount(passage.stretch_of, leads)[stretch],
        "name_in_kb_text": seen,
    }


def compute(passage: Passage, candidates: Candidates) -> Table:
    numbers, row = np.unique(candidates.query, return_inverse=True)
    table = {name: values[row] for name, values in of_queries(passage, numbers).items()}
    return table | {
        "rivals": candidates.sum(np.ones(len(candidates))),
        "long_form_known": candidates.sum(candidates.found[:, Lookup.LONG_FORM]) > 0,
    }


GROUP = FeatureGroup("mention", "names", FEATURES, compute)
