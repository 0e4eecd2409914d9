"""Train a linker for one KB, and score it on examples that it did not see."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from denota.errors import DenotaError
from denota.formats.labelled.gold import GoldDocument
from denota.kb.search import commonest
from denota.kb.space import Space
from denota.pipeline.model import Model, shipped_model
from denota.pipeline.pipeline import Pipeline
from denota.pipeline.settings import Settings
from denota.support.progress import Progress, counted
from denota.train.cases import make_cases
from denota.train.examples import Example, fold_of, from_gold
from denota.train.excerpts import from_links, styles_for
from denota.train.linker import InMemory, fit
from denota.train.recipe import made_up, private_namesakes

_HELD_OUT_ONE_IN = 5
# The user's own labels say more about the user's texts than Wikipedia's links do.
_LABELLED_WEIGHT = 3.0
_NOISE, _DRAWS = 0.05, 10_000


@dataclass(frozen=True)
class Scores:
    names: int
    accuracy: float
    in_kb: float
    nil: float
    right_by_origin: Counter[str]


def train_for(
    kb: Space,
    labelled: Sequence[GoldDocument],
    settings: Settings,
    excerpts: int,
    progress: Progress,
    seed: int = 0,
) -> tuple[Model, list[Example]]:
    """The model, and the examples held out from it: the user's if there are any."""
    progress.update("Making training examples", 0.0)
    own = [example.weighted(_LABELLED_WEIGHT) for example in from_gold(kb, labelled)]
    linked = list(from_links(kb, excerpts, styles_for(settings)))
    if not own and not linked:
        raise DenotaError("The KB has no links to learn from. Give a file of labelled documents.")
    held_out = [example for example in own or linked if fold_of(example.origin, _HELD_OUT_ONE_IN) == 0]
    origins = {example.origin for example in held_out}
    examples = [example for example in own + linked if example.origin not in origins]
    if settings.name == "default":
        langs = sorted({lang for example in examples if (lang := example.document.lang or kb.lang)} or {"en"})
        count = excerpts // len(langs)
        for lang in langs:
            examples += [*made_up(kb, lang, count), *private_namesakes(kb, lang, count // 8)]
    cases = list(make_cases(counted(examples, "Finding candidates", progress), settings))
    # A few labels would not teach anew what the shipped model knows of other text. Other settings cannot build on it.
    base = shipped_model("default") if settings == shipped_model("default").settings else None
    return fit(InMemory(cases), settings, progress, seed=seed, base=base).model, held_out


def score(examples: Sequence[Example], model: Model, *, baseline: bool = False) -> Scores:
    """Each name counts once in its section."""
    right, nil, by_origin = [], [], Counter[str]()
    for case in make_cases(examples, model.settings):
        kb, is_nil = case.batch.kb, case.is_nil()
        if baseline:
            found = [commonest(kb, text)[0][:1] for text in case.batch.queries.text]
            entities = np.array([each[0] if each else -1 for each in found])
            linked = (entities >= 0) & ~kb.facts(np.maximum(entities, 0))["outside"]
        else:
            outcome = Pipeline(kb, model).decide(case.batch)
            entities = np.append(outcome.candidates.entity, -1)[outcome.verdicts.winner]
            linked = outcome.verdicts.linked
        fits = case.grade(np.arange(len(entities)), entities, kb.facts(np.maximum(entities, 0))) > 0
        own = np.where(linked, fits, is_nil)[case.weights > 0].tolist()
        right += own
        by_origin[case.origin] += sum(own)
        nil += is_nil[case.weights > 0].tolist()
    hits, nils = np.array(right, bool), np.array(nil, bool)
    accuracy, in_kb, of_nils = (
        100 * float(part.mean()) if len(part) else np.nan for part in (hits, hits[~nils], hits[nils])
    )
    return Scores(len(hits), accuracy, in_kb, of_nils, by_origin)


class Lead(NamedTuple):
    """Of one model over another."""

    names: int
    by_chance: float  # how often a model that is no better would lead by as much

    @property
    def is_beyond_noise(self) -> bool:
        return self.by_chance < _NOISE


def lead(new: Mapping[str, int], old: Mapping[str, int]) -> Lead:
    """From the right names in each document. A document's names go right or wrong together, so each is one trial.

    It is a paired permutation test: were the models as good, each document's difference could as well be reversed.
    """
    gains = np.array([new[origin] - old[origin] for origin in new if new[origin] != old[origin]], np.int64)
    chance = np.random.default_rng(0)
    drawn = np.array([chance.choice([-1, 1], len(gains)) @ gains for _ in range(_DRAWS)])
    return Lead(int(gains.sum()), float((drawn >= gains.sum()).mean()))
