"""How alike the name and the candidate's own name are."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import JaroWinkler, Levenshtein

from denota.features.group import Group
from denota.link.shapes import Candidates, Passage
from denota.models.scorers import Table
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


def _spelt_out(name: str, short_forms: Mapping[str, str]) -> str:
    first, _, rest = name.partition(" ")
    return f"{short_forms[first]} {rest}" if rest and first in short_forms else name


def compute(passage: Passage, candidates: Candidates) -> Table:
    short_forms = passage.lang.short_forms
    # With no links to say so, only the spelling can show that Saint Louis is St. Louis.
    forms = [(query.folded, _spelt_out(query.folded, short_forms)) for query in passage.queries]
    from_list = candidates.facts["from_list"].tolist()
    written = zip(passage.kb.titles(candidates.entity), from_list, strict=True)
    titles = [_spelt_out(title, short_forms) if spell_out else title for title, spell_out in written]
    long_forms = [query.long_form and fold(query.long_form) for query in passage.queries]
    pairs = list(zip(candidates.query.tolist(), titles, strict=True))
    measures = np.array(
        [
            compare(forms[query][spell_out], title)
            for (query, title), spell_out in zip(pairs, from_list, strict=True)
        ],
        np.float32,
    )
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
        "title_words": np.array([title.count(" ") + 1 for title in titles]),
    }


GROUP = Group("names", "names", FEATURES, compute)
