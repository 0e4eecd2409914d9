"""Reasons that belong to one mention of a name, and not to the others."""

import numpy as np

from denota.pipeline.explain.wording import shortened
from denota.pipeline.tables import Batch
from denota.support.arrays import Array

_LIKELY_RIVAL = 0.15


def short_for(written: str, full: str) -> list[str]:
    """A person's short name is linked as the full one, so the other reasons speak of that."""
    return [f"It is taken as short for “{shortened(full)}”, also in the text"] if written != full else []


def likeliest_rivals(batch: Batch) -> Array:
    """For each span, the likeliest other one that overlaps it, or -1 if none is likely."""
    spans, (one, other) = batch.spans, batch.spans.overlaps
    differs = (spans.start[one] != spans.start[other]) | (spans.end[one] != spans.end[other])
    pairs = (differs & (spans.probability[other] > _LIKELY_RIVAL)).nonzero()[0]
    pairs = pairs[spans.probability[other[pairs]].argsort(kind="stable")]
    rivals = np.full(len(spans), -1)
    rivals[one[pairs]] = other[pairs]
    return rivals


def doubt(batch: Batch, rival: int) -> str:
    if rival < 0:
        return "It is not sure that just these words are a name"
    (written,) = batch.tokens.written(batch.spans.start[[rival]], batch.spans.end[[rival]])
    return f"The name in the text may instead be “{shortened(written)}”"
