"""How a linker comes from spans to candidates. The default's way is here, and the others are in `published/`."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.pipeline.expand.acronyms import with_acronyms
from denota.pipeline.expand.long_forms import with_people_in_full
from denota.pipeline.expand.queries import Expansion, expand
from denota.pipeline.expand.regions import with_regions
from denota.pipeline.recognize.recognizer import Checked
from denota.pipeline.retrieve.candidates import retrieve
from denota.pipeline.tables import Batch, Candidates, Spans, Tokens


class Method(NamedTuple):
    expansions: Sequence[Expansion] = (with_regions, with_acronyms, with_people_in_full)
    retrieve: Callable[[Batch], Candidates] = retrieve
    # More would take more memory, and be no quicker. With 0, each section is linked alone.
    queries_at_once: int = 1000

    def batches(
        self, kb: KnowledgeBase, tokens: Tokens, spans: Spans, documents: Sequence[Checked]
    ) -> Iterator[Batch]:
        near = np.array([each.near for each in documents])
        return expand(kb, tokens, spans, near, self.expansions).pieces(self.queries_at_once)
