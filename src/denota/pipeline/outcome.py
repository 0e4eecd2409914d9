"""What the stages made of a batch."""

from dataclasses import dataclass

from denota.pipeline.draft import Cut
from denota.pipeline.model import Model
from denota.pipeline.tables import Batch, Candidates
from denota.pipeline.validate import Verdicts
from denota.support.arrays import Array


@dataclass(frozen=True)
class Outcome:
    model: Model
    batch: Batch
    retrieved: Candidates
    cut: Cut  # of those
    candidates: Candidates  # that stayed, with all their features
    scores: Array  # of those
    verdicts: Verdicts
    span_probability: Array  # of each span that is answered, and NaN for the others
