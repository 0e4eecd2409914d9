"""What each kind of evidence is worth: train without it, and with only it and the names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from denota.evaluate import measures
from denota.evaluate.evaluation import untyped
from denota.evaluate.gold import by_stack
from denota.evaluate.measures import Figure
from denota.evaluate.results import Result, pair_up
from denota.formats.labelled.gold import GoldDocument
from denota.linker import Linker
from denota.pipeline.registry import GROUPS
from denota.pipeline.settings import Settings
from denota.support.progress import Progress
from denota.train.cases import make_cases
from denota.train.examples import fold_of, from_gold
from denota.train.excerpts import from_links, styles_for
from denota.train.linker import InMemory, fit

_BASE = "names"
_FOLDS = 2


def without(settings: Settings, family: str) -> Settings:
    return settings.keeping([name for name in settings.groups if GROUPS[name].family != family])


def variations(settings: Settings) -> Iterator[tuple[str, Settings]]:
    families = list(dict.fromkeys(GROUPS[name].family for name in settings.groups))
    yield "all", settings
    yield from ((f"without {family}", without(settings, family)) for family in families)
    for family in [_BASE, *(other for other in families if other != _BASE)] if _BASE in families else ():
        groups = tuple(name for name in settings.groups if GROUPS[name].family in (_BASE, family))
        yield (
            f"{_BASE} alone" if family == _BASE else f"{_BASE} and {family}",
            settings.keeping(groups),
        )


def ablate(
    corpora: dict[str, Sequence[GoldDocument]],
    linker: Linker,
    examples: int,
    progress: Progress,
) -> dict[str, dict[str, Figure]]:
    """Accuracy by variation and corpus. Models learn from the KB's links; with none, from the other half of the gold."""
    groups = by_stack([each for gold in corpora.values() for each in gold], linker.stacks)
    settings = linker.model_for(next(iter(groups))).settings
    progress.update("Making training examples", 0.0)
    excerpts = (each for stack in groups for each in from_links(stack.kb, examples, styles_for(settings)))
    cases = list(make_cases(excerpts, settings))
    folds = 1 if cases else _FOLDS
    if not cases:
        labelled = (each for stack, gold in groups.items() for each in from_gold(stack.kb, gold))
        cases = list(make_cases(labelled, settings))
    sources = [
        InMemory([case for case in cases if folds == 1 or fold_of(case.origin, folds) != fold])
        for fold in range(folds)
    ]
    table = {}
    chosen = list(variations(settings))
    for number, (label, variation) in enumerate(chosen):
        progress.update(f"Ablating: {label}", number / len(chosen))
        results: dict[str, list[Result]] = {name: [] for name in corpora}
        for fold, training in enumerate(sources):
            trained = Linker(linker.stacks.names, model=fit(training, variation, Progress()).model)
            for name, gold in corpora.items():
                tested = [each for each in gold if fold_of(each.origin, folds) == fold]
                paired = pair_up(tested, trained.link_all([untyped(each.document) for each in tested]))
                before = results[name][-1].document + 1 if results[name] else 0
                results[name] += [replace(result, document=before + result.document) for result in paired]
        table[label] = {
            name: measures.estimate(measures.accuracy(found), found[-1].document + 1)
            for name, found in results.items()
            if found
        }
    return table
