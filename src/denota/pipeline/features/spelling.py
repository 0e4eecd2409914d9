"""How alike the name and the candidate's own name are."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import JaroWinkler, Levenshtein
from rapidfuzz.process import cpdist

from denota.kb.schema import type_code
from denota.models.scorers import Table
from denota.names.abbreviations import abbreviates, shortened_words
from denota.names.headings import natural_order
from denota.pipeline.features.group import Feature, FeatureGroup, Ground, rising
from denota.pipeline.tables import Batch, Candidates, Trait
from denota.support.arrays import Array
from denota.support.columns import distinct, strings
from denota.support.packing import unique_pairs
from denota.text.languages import Language
from denota.text.normalize import fold

FEATURES = {
    Ground.SPELLING: {
        "shared_words": Feature("words that the names share"),
        "jaccard": Feature("share of words that the names have in common"),
        "levenshtein": rising("likeness of spelling"),
        "levenshtein_gap": Feature("how much closer another candidate's spelling is"),
        "jaro_winkler": Feature("likeness of spelling, by Jaro-Winkler"),
    },
    Ground.NONE: {"title_words": Feature("words in its name")},
}


def compare(mentions: Sequence[str], names: Sequence[str]) -> dict[str, Array]:
    """For each pair of folded names."""
    counts = (
        count
        for mention, name in zip(mentions, names, strict=True)
        for count in ((mention.count(" ") + 1,) * 2 if mention == name else _shared_words(mention, name))
    )
    shared, together = np.fromiter(counts, np.intp).reshape(-1, 2).T
    return {
        "shared_words": shared,
        "jaccard": shared / np.maximum(together, 1),
        "levenshtein": cpdist(mentions, names, scorer=Levenshtein.normalized_similarity),
        "jaro_winkler": cpdist(mentions, names, scorer=JaroWinkler.similarity),
    }


def _shared_words(mention: str, name: str) -> tuple[int, int]:
    """And how many they have together."""
    own, others = set(mention.split()), name.split()
    return len(own.intersection(others)), len(own.union(others))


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


def compute(batch: Batch, candidates: Candidates) -> Table:
    (entities, entity), spans, lang = candidates.distinct, batch.spans, batch.lang
    titles, title = distinct(batch.kb.titles(entities))
    # Namesakes have one title, so each distinct pair is measured once.
    is_place = candidates.facts["type"] == type_code("LOC")
    query, titled, pair = unique_pairs(candidates.query, 2 * title[entity] + is_place)
    title, is_place = np.divmod(titled, 2)
    names, own_titles = batch.queries.folded[query], strings(titles)[title]
    is_odd = (
        batch.total(
            batch.tokens.any_within(
                spans.first, spans.last, Trait.COMMA | Trait.SHORT_FORM | Trait.ABBREVIATED | Trait.STOP
            )
        )
        > 0
    )
    opens_short = np.array([each.partition(" ")[0] in lang.short_forms for each in titles])
    for at in (is_odd[query] | opens_short[title]).nonzero()[0].tolist():
        if _is_respelling(batch.queries.text[query[at]], own_titles[at], is_place[at], lang):
            names[at] = own_titles[at]
    table = compare(names.tolist(), own_titles.tolist())
    table["title_words"] = np.array([each.count(" ") + 1 for each in titles])[title]
    table = {name: values[pair] for name, values in table.items()}
    return table | {"levenshtein_gap": candidates.gap(table["levenshtein"])}


GROUP = FeatureGroup("names", "names", FEATURES, compute)
