"""Santos's method: long forms, the nearest names by character n-grams, similar texts, and a random forest."""

from collections.abc import Iterator
from itertools import chain

from denota.kb.minhash import signature
from denota.kb.ngrams import ngram_vectors
from denota.kb.schema import Listed, postings_of
from denota.kb.search import similar_entities
from denota.pipeline.expand.acronyms import with_acronyms
from denota.pipeline.expand.long_forms import with_long_forms
from denota.pipeline.expand.regions import with_regions
from denota.pipeline.method import Method
from denota.pipeline.retrieve.candidates import as_candidates, has_room, in_order, places_in_queue
from denota.pipeline.retrieve.forms import fuller_names, titles_with_regions
from denota.pipeline.retrieve.postings import Ask, Found, Kept, look_up
from denota.pipeline.settings import Settings
from denota.pipeline.tables import Batch, Candidates, Lookup
from denota.text.normalize import name_key

_ANCHORS, _NEAREST_NAMES, _SIMILAR_TEXTS = 10, 50, 5
# What the default added to the groups that it shares with this method is left out.
_FEATURES = """
pagerank pagerank_rank length length_rank other_names other_names_rank
body_passage body_window body_mention lead_passage body_rank name_in_article title_in_passage
links_out population area
reads_as_PER reads_as_ORG reads_as_LOC reads_as_MISC is_PER is_ORG is_LOC is_MISC type_agrees type_share
stands_as_PER stands_as_ORG stands_as_LOC stands_as_MISC setting_agrees
"""


def _nearest_by_ngrams(batch: Batch) -> Iterator[Ask]:
    """By the cosine of character 1- to 4-grams, among the keys that share most trigrams."""
    keys = [
        name_key(long or text) for text, long in zip(batch.queries.text, batch.queries.long_form, strict=True)
    ]
    for query, (key, near) in enumerate(
        zip(keys, batch.kb.keys_near(keys, 2 * _NEAREST_NAMES, slack=6), strict=True)
    ):
        cosines = ngram_vectors(near).dot(ngram_vectors([key]))[:, 0]
        for at in (-cosines).argsort(kind="stable")[:_NEAREST_NAMES]:
            yield Ask(query, Lookup.NGRAMS, near[at], Kept.FEW_FULL_NAMES)


def _retrieve(batch: Batch) -> Candidates:
    by_name = look_up(
        batch, chain(fuller_names(batch), _nearest_by_ngrams(batch), titles_with_regions(batch))
    )
    similar = postings_of(similar_entities(batch.kb, signature(batch.text()))[:_SIMILAR_TEXTS])
    by_text = Found.of(batch, Listed.of([similar] * len(batch.queries)), Lookup.SIMILAR_TEXT)
    found = in_order(batch, Found.joined([by_name, by_text]))
    is_meant = found.is_known_as | (found.lookup >= Lookup.NGRAMS)
    return as_candidates(batch, found, is_meant & has_room(found, places_in_queue(found), _ANCHORS))


METHOD = Method((with_regions, with_acronyms, with_long_forms), _retrieve, queries_at_once=0)
SETTINGS = Settings(
    name="santos",
    first_groups=("popularity", "text", "places", "topics", "aliases", "types"),
    later_groups=("coherence", "shared names", "graph", "geometry", "position"),
    only=tuple(_FEATURES.split()),
    draft=False,
    validator="forest",
    least_confidence=0,
    clustering="names",
)
