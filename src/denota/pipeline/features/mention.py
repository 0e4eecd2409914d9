"""What the name itself is like. The same for all its candidates, so it only sets how to weigh the rest."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import Feature, FeatureGroup, Ground, as_count, flag
from denota.pipeline.tables import Batch, Candidates, Trait, has
from denota.support.columns import column

UNSEEN = 8  # A word that the lexicon lacks is more surely a name than any that it has.
_MOST_OCCURRENCES = 5
FEATURES = {
    Ground.ORDINARY_WORD: {
        "lower_case": flag("the name is in lower case"),
        "usually_capitalised": Feature("how usually its least name-like word is capitalised"),
        "modifies": Feature(
            "share of its occurrences that stand right before an ordinary word, as an adjective does"
        ),
    },
    Ground.NONE: {
        "words": Feature("words in the name"),
        "letters": Feature("letters in the name"),
        "upper_case": flag("the name is in capitals"),
        "occurrences": Feature("times the name occurs"),
        "is_given": flag("the span was given, and not found"),
        "unit_said": Feature("the kind of place that the text says: street, town, district or region"),
        "passage_words": Feature("length of the text", as_count),
        "passage_names": Feature("names in the text"),
        "name_in_kb_text": Feature("how common the name is in the KB's text", as_count),
        "rivals": Feature("candidates for the name"),
    },
}


def of_queries(batch: Batch) -> Table:
    tokens, spans, queries = batch.tokens, batch.spans, batch.queries
    spaces = np.array([each.count(" ") for each in queries.folded])
    capitals = np.where(tokens.words.capitals, tokens.words.capitals, UNSEEN)
    at_ends = np.minimum(capitals[tokens.word[spans.first]], capitals[tokens.word[spans.last]])
    following = tokens.words.traits[tokens.beside(spans.last, 1)]
    modifies = (
        has(following, Trait.LOWER_CASE) & has(following, Trait.WORD) & ~has(following, Trait.STOP_WORD)
    )
    leading = batch.total(spans.leads)
    return {
        "words": spaces + 1,
        "letters": column(len, queries.folded, np.intp) - spaces,
        "upper_case": column(str.isupper, queries.text),
        "lower_case": column(str.islower, queries.text),
        "usually_capitalised": at_ends[batch.first_spans],
        "occurrences": leading.clip(1, _MOST_OCCURRENCES),
        "modifies": batch.total(modifies) / np.bincount(spans.query),
        "is_given": spans.given[batch.first_spans] >= 0,
        "unit_said": queries.unit,
        "passage_words": np.log1p(np.diff(batch.section_terms.bounds))[queries.section],
        "passage_names": np.bincount(queries.section, leading > 0)[queries.section],
        "name_in_kb_text": np.log1p(batch.kb.occurrences(queries.text.tolist()), dtype=np.float64),
    }


def compute(batch: Batch, candidates: Candidates) -> Table:
    table = {name: values[candidates.query] for name, values in batch.once(of_queries).items()}
    return table | {"rivals": np.bincount(candidates.query)[candidates.query]}


GROUP = FeatureGroup("mention", "names", FEATURES, compute)
