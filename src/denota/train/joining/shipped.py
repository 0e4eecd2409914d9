"""The recipe of the shipped model that joins entries by name."""

from pathlib import Path

import numpy as np

from denota.kb.align.model import JoinModel
from denota.kb.catalog.opening import Stack
from denota.models.scorers import matrix
from denota.support.progress import Progress
from denota.train.joining.examples import Examples, examples
from denota.train.trees import fit_forest

PAGES = {"en": 20_000, "pt": 5000, "es": 4000}
_RISING = (
    *("name_rarity", "name_link_share", "names_shared", "name_is_its_title", "entry_has_qid", "same_type"),
    *("body_cosine", "context_cosine", "paired_share", "same_ordinal", "same_gender", "links"),
)


def train_joiner(data: Path, work: Path, progress: Progress) -> JoinModel:
    found: list[Examples] = []
    for done, (lang, pages) in enumerate(PAGES.items()):
        progress.update(f"Making up lists ({lang})", done / (len(PAGES) + 1))
        found += examples(Stack(work / f"kb-{lang}").placed[0].layer, data, pages, held_out=False)
    progress.update("Training the joiner", 0.8)
    features = tuple(found[0].evidence)
    forest = fit_forest(
        features,
        np.concatenate([matrix(each.evidence, features) for each in found]),
        np.concatenate([each.labels for each in found]),
        np.concatenate([each.weights for each in found]),
        trees=250,
        rising=_RISING,
        num_leaves=24,
        min_data_in_leaf=150,
        feature_fraction=0.7,
    )
    return JoinModel(forest)
