"""WebSAIL's method: surnames, anchors alone, sketches of words, and logistic regression with no validator."""

from functools import partial

from denota.kb.schema import PERSON
from denota.names.variants import Form
from denota.pipeline.expand.long_forms import with_long_forms
from denota.pipeline.method import Method
from denota.pipeline.retrieve.candidates import as_candidates, has_room, in_order, places_in_queue
from denota.pipeline.retrieve.forms import fuller_names
from denota.pipeline.retrieve.postings import look_up
from denota.pipeline.settings import Settings
from denota.pipeline.tables import Batch, Candidates

_ANCHORS = 100
_FEATURES = (
    "prior prior_folded external_prior external_prior_folded prior_rank is_title known_surname exact_key"
)


def _retrieve(batch: Batch) -> Candidates:
    found = in_order(batch, look_up(batch, fuller_names(batch)))
    return as_candidates(batch, found, found.is_known_as & has_room(found, places_in_queue(found), _ANCHORS))


METHOD = Method([partial(with_long_forms, forms={PERSON: {Form.END}})], _retrieve, queries_at_once=0)
SETTINGS = Settings(
    name="websail",
    first_groups=("priors", "sketches by idf"),
    later_groups=(),
    only=tuple(_FEATURES.split()),
    draft=False,
    ranker="logistic",
    validator="none",
    least_confidence=0,
    clustering="outside",
)
