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
    titles = passage.kb.titles(candidates.entity)
    mentions = [query.folded for query in passage.queries]
    if not passage.kb.manifest.counts["links"]:
        # With no links to say so, only the spelling can show that Saint Louis is St. Louis.
        titles = [_spelt_out(title, passage.lang.short_forms) for title in titles]
        mentions = [_spelt_out(mention, passage.lang.short_forms) for mention in mentions]
    long_forms = [query.long_form and fold(query.long_form) for query in passage.queries]
    pairs = list(zip(candidates.query.tolist(), titles, strict=True))
    measures = np.array([compare(mentions[query], title) for query, title in pairs], np.float32)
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
