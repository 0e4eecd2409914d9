"""How alike the name and the candidate's own name are."""

from functools import lru_cache

import numpy as np
from rapidfuzz.distance import JaroWinkler, Levenshtein

from denota.features.group import Group
from denota.kb.schema import type_code
from denota.languages import Language
from denota.link.shapes import Candidates, Passage
from denota.models.scorers import Table
from denota.text.normalize import fold, uninverted
from denota.text.short_forms import abbreviates, shortened_words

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


@lru_cache(4000)
def compare(mention: str, name: str) -> tuple[float, ...]:
    """`MEASURES`, for two folded names."""
    mention_words, name_words = set(mention.split()), set(name.split())
    shared = len(mention_words & name_words)
    return (
        mention == name,
        mention in name or name in mention,
        name.startswith(mention),
        name.endswith(mention),
        mention.startswith(name),
        mention.endswith(name),
        shared,
        shared / (len(mention_words) + len(name_words) - shared or 1),
        Levenshtein.normalized_similarity(mention, name),
        JaroWinkler.similarity(mention, name),
    )


def _is_respelling(text: str, title: str, is_place: bool, lang: Language) -> bool:
    """Whether only abbreviated words, or a surname that comes first, set the name apart from the title."""
    if "," in text and (natural := uninverted(text)):
        return fold(natural) == title or _is_respelling(natural, title, is_place, lang)
    words = shortened_words(text, lang)
    # An initial fits the given names of too many people.
    is_telling = is_place or all(len(word.written) > 1 for word in words)
    if words and is_telling and abbreviates(words, title, lang):
        return True
    first, _, rest = title.partition(" ")
    return first in lang.short_forms and fold(text) == f"{lang.short_forms[first]} {rest}"


def compute(passage: Passage, candidates: Candidates) -> Table:
    queries, titles = passage.queries, passage.kb.titles(candidates.entity)
    long_forms = [query.long_form and fold(query.long_form) for query in queries]
    pairs = list(zip(candidates.query.tolist(), titles, strict=True))
    are_places = (candidates.facts["type"] == type_code("LOC")).tolist()
    forms = [
        title if _is_respelling(queries[query].text, title, is_place, passage.lang) else queries[query].folded
        for (query, title), is_place in zip(pairs, are_places, strict=True)
    ]
    measures = np.array(list(map(compare, forms, titles)), np.float32)
    table = dict(zip(MEASURES, measures.T, strict=True))
    jaccard = list(MEASURES).index("jaccard")
    return table | {
        "long_form_jaccard": np.array(
            [
                compare(long, title)[jaccard] if (long := long_forms[query]) else np.nan
                for query, title in pairs
            ]
        ),
        "levenshtein_gap": candidates.gap(table["levenshtein"]),
        "is_named_after": np.array(
            [
                title.partition(f" {queries[query].folded}")[0].rpartition(" ")[2] in passage.lang.particles
                for query, title in pairs
            ]
        ),
        "title_words": np.array([title.count(" ") + 1 for title in titles]),
    }


GROUP = Group("names", "names", FEATURES, compute)
