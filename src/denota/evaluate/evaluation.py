"""Score a linker and the baseline on labelled documents, by every measure that the labels allow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from denota.documents import Document, LinkedDocument
from denota.errors import DenotaError
from denota.evaluate import measures, raw_text
from denota.evaluate.baseline import link_commonest
from denota.evaluate.measures import Figure, Measures
from denota.evaluate.recognition import recognition_mistakes
from denota.evaluate.results import Mistake, Result, pair_up
from denota.formats.labelled.gold import GoldDocument
from denota.kb.protocol import KnowledgeBase
from denota.linker import Linker
from denota.pipeline.published.geometry import neighbours_position
from denota.support.arrays import Array
from denota.support.globe import position

ALL_CANDIDATES = 500
"""The `top_k` that a linker needs for the measures of ranking."""

System = Callable[[Sequence[Document]], list[LinkedDocument]]


@dataclass(frozen=True)
class Evaluation:
    name: str
    documents: int
    mentions: int
    results: list[Result]
    figures: dict[str, tuple[Figure, Figure]]  # the baseline's, then the linker's
    mistakes: list[Mistake]
    compared_by_name: int = 0
    note: str | None = None


def evaluate(
    name: str, gold: Sequence[GoldDocument], linker: Linker, *, from_text: bool = False
) -> Evaluation:
    """ELEVANT's documents, and those with types and no links, are read from raw text; others with `from_text`."""
    kbs = [linker.stacks.for_language(linker.language_of(each.document)).kb for each in gold]
    if any(each.benchmark for each in gold):
        return _evaluate_benchmark(name, gold, linker, kbs)
    mentions = sum(len(each.labels) for each in gold)
    labels = any(label.linked for each in gold for label in each.labels)
    if not labels and not _has_types(gold):
        raise DenotaError(f"{name} has no labels. Its mentions need `entity`, `lat` and `lon`, or `type`.")
    commonest, baseline, _ = _measure(gold, partial(_link_by_baseline, kbs), kbs, from_text)
    results, ours, unrecognised = _measure(gold, linker.link_all, kbs, from_text)
    baseline |= measures.by_type(commonest, typed_as=results)
    mistakes = _mistakes(results, kbs) + unrecognised
    return Evaluation(name, len(gold), mentions, results, _figures(baseline, ours, len(gold)), mistakes)


def _link_by_baseline(kbs: Sequence[KnowledgeBase], documents: Sequence[Document]) -> list[LinkedDocument]:
    return [link_commonest(kb, [document])[0] for kb, document in zip(kbs, documents, strict=True)]


def _mistakes(results: Sequence[Result], kbs: Sequence[KnowledgeBase] = ()) -> list[Mistake]:
    return [mistake for each in results if (mistake := each.mistake(kbs[each.document] if kbs else None))]


def _evaluate_benchmark(
    name: str, gold: Sequence[GoldDocument], linker: Linker, kbs: Sequence[KnowledgeBase]
) -> Evaluation:
    documents = [each.document for each in gold]
    benchmarks = [each.benchmark for each in gold if each.benchmark]
    baseline, ours = (
        [raw_text.tally(*each) for each in zip(benchmarks, linked, kbs, strict=True)]
        for linked in (_link_by_baseline(kbs, documents), linker.link_all(documents))
    )
    if not (wanted := sum(each.wanted for each in ours)):
        raise DenotaError(f"{name} has no label of a capitalised name with an entity.")
    figures = _figures(raw_text.from_raw_text(baseline), raw_text.from_raw_text(ours), len(gold))
    mistakes = [mistake for each in ours for mistake in each.mistakes]
    by_name, compared = sum(each.by_name for each in ours), sum(each.compared for each in ours)
    note = (
        f"{by_name:,} of the {compared:,} links at a labelled name were compared by name, for want of "
        "Wikidata ids. The figures are approximate: a namesake passes, and another spelling fails."
    )
    return Evaluation(name, len(gold), wanted, [], figures, mistakes, by_name, note if by_name else None)


def evaluate_answers(name: str, gold: Sequence[GoldDocument], linked: Sequence[LinkedDocument]) -> Evaluation:
    """Of any system's finished answers, which have no candidates to measure and no texts for a baseline."""
    results = pair_up(gold, linked)
    ours = {
        key: measure
        for key, measure in measures.linking(results).items()
        if key not in measures.OF_CANDIDATES
    }
    return Evaluation(
        name, len(gold), len(results), results, _figures({}, ours, len(gold)), _mistakes(results)
    )


def _figures(baseline: Measures, ours: Measures, documents: int) -> dict[str, tuple[Figure, Figure]]:
    figures = measures.side_by_side(baseline, ours, documents)
    return {name: pair for name, pair in figures.items() if not np.isnan(pair[1].value)}


def _has_types(gold: Sequence[GoldDocument]) -> bool:
    return any(span.type for each in gold for span in each.document.spans or ())


def untyped(document: Document) -> Document:
    """A gold type is part of the answer."""
    return replace(document, spans=[replace(span, type=None) for span in document.spans or ()])


def _measure(
    gold: Sequence[GoldDocument], system: System, kbs: Sequence[KnowledgeBase], from_text: bool
) -> tuple[list[Result], Measures, list[Mistake]]:
    """`kbs` has each document's own. The mistakes are those of finding the names."""
    found: Measures = {}
    results = []
    unrecognised: list[Mistake] = []
    if any(label.linked for each in gold for label in each.labels):
        results = pair_up(gold, system([untyped(each.document) for each in gold]))
        places = [result for result in results if result.gold.position]
        found |= _place_measures(places, kbs) if places else {}
        if len(places) < len(results):
            found |= measures.linking(results)
        found |= measures.calibration(results)
    if from_text or not results:
        linked = system([replace(each.document, spans=None) for each in gold])
        found |= measures.recognition(gold, linked) if _has_types(gold) else {}
        found |= measures.end_to_end(gold, linked) if results else {}
        types = measures.recognised_types(gold) if _has_types(gold) else None
        for labelled, answered in zip(gold, linked, strict=True):
            unrecognised += recognition_mistakes(labelled, answered, types)
    return results, found, unrecognised


def _place_measures(results: list[Result], kbs: Sequence[KnowledgeBase]) -> Measures:
    answered = np.array([result.km for result in results])
    found = {
        **measures.distances(results, answered, "all", unresolved_count=True),
        **measures.distances(results, answered, "resolved", unresolved_count=False),
        **measures.distances(
            results, _winners_km(results, kbs, borrow=False), "NIL ignored", unresolved_count=True
        ),
    }
    if any("minhash" in kb.indexes.names for kb in kbs):
        found |= measures.distances(
            results, _winners_km(results, kbs, borrow=True), "by neighbours", unresolved_count=True
        )
    return found


def _winners_km(results: list[Result], kbs: Sequence[KnowledgeBase], *, borrow: bool) -> Array:
    """The error of each first candidate. With `borrow`, one with no position takes its nearest articles'."""
    errors = np.full(len(results), np.nan)
    for at, result in enumerate(results):
        kb = kbs[result.document]
        row = kb.find(result.answer.candidates[0].entity) if result.answer.candidates else None
        if row is not None:
            winner = kb.entity(row)
            lat, lon = winner.lat, winner.lon
            borrows = borrow and lat is None and "minhash" in kb.indexes.names
            signatures = kb.indexes.similar_texts.signatures if borrows else np.zeros(0)
            at_index = int(kb.index_rows(np.array([row]))[0])
            if at_index < len(signatures) and (nearby := neighbours_position(kb, signatures[at_index])):
                lat, lon = position(nearby[0])
            errors[at] = result.error_km(winner.id, lat, lon)
    return errors
