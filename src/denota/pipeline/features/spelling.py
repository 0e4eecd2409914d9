"""How alike the name and the candidate's own name are."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, count
from operator import contains, eq

import numpy as np
from rapidfuzz.distance import JaroWinkler, Levenshtein
from rapidfuzz.process import cpdist

from denota.kb.schema import type_code
from denota.models.scorers import Table
from denota.names.abbreviations import abbreviates, shortened_words
from denota.names.headings import natural_order
from denota.pipeline.features.group import FeatureGroup
from denota.pipeline.shapes import Candidates, Passage, Query
from denota.support.arrays import Array
from denota.text.languages import Language
from denota.text.normalize import fold

MEASURES = {
    "equal": "the names are equal",
    "contains": "one name contains the other",
    "starts_name": "the mention starts its name",
    "ends_name": "the mention ends its name",
    "starts_mention": "its name starts the mention",
    "ends_mention": "its name ends the mention",
    "shared_words": "words that the names share",
    "jaccard": "share of words that the names have in common",
    "levenshtein": "likeness of spelling",
    "jaro_winkler": "likeness of spelling, by Jaro-Winkler",
}
FEATURES = {
    **MEASURES,
    "long_form_jaccard": "share of words that its name has in common with the fuller form",
    "levenshtein_gap": "how much closer another candidate's spelling is",
    "title_words": "words in its name",
    "is_named_after": "its name has the mention after a word such as 'of'",
}


def compare(mentions: Sequence[str], names: Sequence[str]) -> dict[str, Array]:
    """`MEASURES`, for each pair of folded names."""

    def each(measure: Callable[[str, str], bool], first: Sequence[str], second: Sequence[str]) -> Array:
        return np.fromiter(map(measure, first, second), bool, len(first))

    words = zip(map(set, map(str.split, mentions)), map(str.split, names), strict=True)
    counts = ((len(own.intersection(other)), len(own.union(other))) for own, other in words)
    shared, together = np.fromiter(chain.from_iterable(counts), np.int64).reshape(-1, 2).T
    return {
        "equal": each(eq, mentions, names),
        "contains": each(contains, mentions, names) | each(contains, names, mentions),
        "starts_name": each(str.startswith, names, mentions),
        "ends_name": each(str.endswith, names, mentions),
        "starts_mention": each(str.startswith, mentions, names),
        "ends_mention": each(str.endswith, mentions, names),
        "shared_words": shared,
        "jaccard": shared / np.maximum(together, 1),
        "levenshtein": cpdist(mentions, names, scorer=Levenshtein.normalized_similarity),
        "jaro_winkler": cpdist(mentions, names, scorer=JaroWinkler.similarity),
    }


def _is_respelling(text: str, title: str, is_place: bool, lang: Language) -> bool:
    """Whether only abbreviated words, or a surname that comes first, set the name apart from the title."""
    if natural := natural_order(text):
        return fold(natural) == title or _is_respelling(natural, title, is_place, lang)
    words = shortened_words(text, lang)
    # An initial fits the given names of too many people.
    is_telling = is_place or all(len(word.written) > 1 for word in words)
    if words and is_telling and abbreviates(words, title, lang):
        return True
    first, _, rest = title.partition(" ")
    return first in lang.short_forms and fold(text) == f"{lang.short_forms[first]} {rest}"


def _forms(
    queries: list[Query], titles: Sequence[str], are_places: Sequence[bool], lang: Language
) -> list[str]:
    """Each name, or its title where the name is only another way to write that."""
    odd = {text for text in {each.text for each in queries} if "," in text or shortened_words(text, lang)}
    return [
        title
        if (query.text in odd or title.partition(" ")[0] in lang.short_forms)
        and _is_respelling(query.text, title, is_place, lang)
        else query.folded
        for query, title, is_place in zip(queries, titles, are_places, strict=True)
    ]


def compute(passage: Passage, candidates: Candidates) -> Table:
    entities, entity = candidates.distinct
    titled = map(passage.kb.titles(entities).__getitem__, entity.tolist())
    is_place = candidates.facts["type"] == type_code("LOC")
    rows = zip(candidates.query.tolist(), titled, is_place.tolist(), strict=True)
    # Namesakes have one title, so each distinct row is measured once.
    distinct: dict[tuple[int, str, bool], int] = defaultdict(count().__next__)
    alike = np.fromiter(map(distinct.__getitem__, rows), np.intp)
    numbers, titles, are_places = zip(*distinct, strict=True)
    queries = [passage.queries[number] for number in numbers]
    table = compare(_forms(queries, titles, are_places, passage.lang), titles)
    table["long_form_jaccard"] = np.full(len(titles), np.nan)
    if longer := {at: fold(query.long_form) for at, query in enumerate(queries) if query.long_form}:
        measured = compare([*longer.values()], [titles[at] for at in longer])
        table["long_form_jaccard"][[*longer]] = measured["jaccard"]
    before = (title.partition(f" {query.folded}")[0] for query, title in zip(queries, titles, strict=True))
    table["is_named_after"] = np.array([each.rpartition(" ")[2] in passage.lang.particles for each in before])
    table["title_words"] = np.array([title.count(" ") + 1 for title in titles])
    table = {name: values[alike] for name, values in table.items()}
    return table | {"levenshtein_gap": candidates.gap(table["levenshtein"])}


GROUP = FeatureGroup("names", "names", FEATURES, compute)
