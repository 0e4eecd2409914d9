"""The measures. Each is a function of how often each document counts, which gives the bootstrap for free."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from denota.documents import LinkedDocument
from denota.evaluate.results import Result
from denota.formats.labelled.gold import GoldDocument
from denota.support.arrays import Array
from denota.support.globe import FARTHEST_KM

Measure = Callable[[Array], float]
Measures = dict[str, Measure]

RADII_KM = (5, 50, 161, 250)
CALIBRATION_BINS = 10
OF_CANDIDATES = ("ranking accuracy", "mean reciprocal rank", "validation accuracy", "candidate misses")
_RESAMPLES = 500
_RECOGNISED_TYPES = ("PER", "ORG", "LOC")


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float


def estimate(measure: Measure, documents: int) -> Figure:
    """With a 95% interval from resampling whole documents, since a document's mentions go right or wrong together."""
    chance = np.random.default_rng(0)
    draws = (
        np.bincount(chance.integers(documents, size=documents), minlength=documents)
        for _ in range(_RESAMPLES)
    )
    values = np.array([measure(counts) for counts in draws])
    values = values[~np.isnan(values)]
    low, high = np.percentile(values, [2.5, 97.5]) if len(values) else (np.nan, np.nan)
    return Figure(measure(np.ones(documents)), float(low), float(high))


def side_by_side(baseline: Measures, ours: Measures, documents: int) -> dict[str, tuple[Figure, Figure]]:
    """Each of our measures, after the baseline's, which is NaN where it has none."""
    return {
        name: (estimate(baseline.get(name, lambda _: np.nan), documents), estimate(measure, documents))
        for name, measure in ours.items()
    }


def _divide(numerator: Any, denominator: Any) -> float:
    return float(numerator / denominator) if denominator else np.nan


def _mean(document: Array, values: Any, among: Any = True, scale: float = 100) -> Measure:
    among = np.broadcast_to(among, document.shape)
    sums, sizes = np.bincount(document, np.where(among, values, 0)), np.bincount(document, among)
    return lambda counts: (
        scale * _divide((counts[: len(sums)] * sums).sum(), (counts[: len(sums)] * sizes).sum())
    )


def _f1(precision: Measure, recall: Measure) -> Measure:
    def f1(counts: Array) -> float:
        p, r = precision(counts), recall(counts)
        return 2 * p * r / (p + r) if p + r > 0 else 0.0

    return f1


def accuracy(results: Sequence[Result]) -> Measure:
    return _mean(np.array([result.document for result in results]), [result.right for result in results])


def linking(results: Sequence[Result]) -> Measures:
    document = np.array([result.document for result in results])
    right = np.array([result.right for result in results])
    in_kb = np.array([result.gold.entity is not None for result in results])
    rank = np.array([result.rank or np.inf for result in results])
    measures = {
        "accuracy": accuracy(results),
        "in-KB accuracy": _mean(document, right, in_kb),
        "in-KB macro accuracy": _macro(results),
        "NIL accuracy": _mean(document, right, ~in_kb),
        "ranking accuracy": _mean(document, rank == 1, in_kb),
        "mean reciprocal rank": _mean(document, 1 / rank, in_kb),
        "validation accuracy": _mean(document, right, ~in_kb | (rank == 1)),
        "candidate misses": _mean(document, np.isinf(rank), in_kb),
        "B³+ F1": _f1(*(_mean(document, shares) for shares in b_cubed_plus(results))),
    }
    return measures | by_type(results, typed_as=results)


def by_type(results: Sequence[Result], typed_as: Sequence[Result]) -> Measures:
    """Where the gold has no types, one system's answers sort the mentions for all that are compared."""
    document = np.array([result.document for result in results], np.int64)
    right = np.array([result.right for result in results])
    types = np.array([result.span.type or result.answer.type for result in typed_as])
    return {f"accuracy, {name}": _mean(document, right, types == name) for name in sorted(set(types))}


def _macro(results: Sequence[Result]) -> Measure:
    linked = [result for result in results if result.gold.entity is not None]
    document = np.array([result.document for result in linked], np.int64)
    right = np.array([result.right for result in linked])
    entity = np.unique([str(result.gold.entity) for result in linked], return_inverse=True)[1]

    def macro(counts: Array) -> float:
        hits, sizes = np.bincount(entity, counts[document] * right), np.bincount(entity, counts[document])
        return 100 * _divide((hits[sizes > 0] / sizes[sizes > 0]).sum(), (sizes > 0).sum())

    return macro


def b_cubed_plus(results: Sequence[Result]) -> tuple[Array, Array]:
    """Each mention's precision and recall. A NIL with no cluster is alone in one."""

    def cluster(entity: str | None, name: str | None, at: int) -> Hashable:
        return (entity, None) if entity is not None else (None, at if name is None else name)

    gold = [cluster(result.gold.entity, result.gold.cluster, at) for at, result in enumerate(results)]
    ours = [cluster(result.answer.entity, result.answer.cluster, at) for at, result in enumerate(results)]
    both, in_gold, in_ours = Counter(zip(gold, ours, strict=True)), Counter(gold), Counter(ours)
    agreeing = np.array([both[pair] for pair in zip(gold, ours, strict=True)]) * [
        result.right for result in results
    ]
    return agreeing / [in_ours[each] for each in ours], agreeing / [in_gold[each] for each in gold]


def confidence_bins(results: Sequence[Result]) -> tuple[Array, Array, Array]:
    """Each mention's bin, confidence, and whether it is right."""
    confidence = np.array([result.answer.confidence for result in results])
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    return bins, confidence, np.array([result.right for result in results])


def calibration(results: Sequence[Result]) -> Measures:
    document = np.array([result.document for result in results])
    bins, confidence, right = confidence_bins(results)

    def error(counts: Array) -> float:
        weights = counts[document]
        return _divide(np.abs(np.bincount(bins, weights * (confidence - right))).sum(), weights.sum())

    return {"expected calibration error": error}


def distances(results: Sequence[Result], km: Array, setting: str, *, unresolved_count: bool) -> Measures:
    document = np.array([result.document for result in results])
    counted = np.ones(len(km), bool) if unresolved_count else ~np.isnan(km)
    km = np.nan_to_num(km, nan=FARTHEST_KM)
    order = km.argsort()

    def median(counts: Array) -> float:
        reached = (counts[document] * counted)[order].cumsum()
        middle = (
            [reached.searchsorted(reached[-1] / 2, side) for side in ("left", "right")] if reached[-1] else []
        )
        return float(km[order][middle].mean()) if middle else np.nan

    return {
        **{f"within {radius} km, {setting}": _mean(document, km <= radius, counted) for radius in RADII_KM},
        f"mean km, {setting}": _mean(document, km, counted, scale=1),
        f"median km, {setting}": median,
    }


def recognised_types(gold: Sequence[GoldDocument]) -> tuple[str, ...]:
    """MISC counts only when the gold documents have it."""
    has_misc = any(span.type == "MISC" for each in gold for span in each.document.spans or ())
    return (*_RECOGNISED_TYPES, *["MISC"] * has_misc)


def recognition(gold: Sequence[GoldDocument], linked: Sequence[LinkedDocument]) -> Measures:
    """On exact span and type."""
    types = recognised_types(gold)
    wanted = [
        {(s.start, s.end, s.type) for s in each.document.spans or () if s.type in types} for each in gold
    ]
    found = [{(m.start, m.end, m.type) for m in each.mentions if m.type in types} for each in linked]
    measures = _matching("recognition", wanted, found)
    for name in types:
        of_type = (
            [{item for item in items if item[2] == name} for items in side] for side in (wanted, found)
        )
        measures[f"recognition F1, {name}"] = _matching("recognition", *of_type)["recognition F1"]
    return measures


def end_to_end(gold: Sequence[GoldDocument], linked: Sequence[LinkedDocument]) -> Measures:
    """From raw text, on exact span and entity, leaving out NILs."""
    wanted = [
        {
            (s.start, s.end, label.entity)
            for s, label in zip(each.document.spans or (), each.labels, strict=True)
            if label.entity
        }
        for each in gold
    ]
    return _matching(
        "end-to-end",
        wanted,
        [{(m.start, m.end, m.entity) for m in each.mentions if m.entity} for each in linked],
    )


def _matching(task: str, wanted: Sequence[set[Any]], found: Sequence[set[Any]]) -> Measures:
    hits = np.array([len(a & b) for a, b in zip(wanted, found, strict=True)])
    return precision_and_recall(task, hits, np.array(list(map(len, found))), np.array(list(map(len, wanted))))


def share(part: Array, whole: Array) -> Measure:
    """Of two counts for each document."""
    return lambda counts: 100 * _divide((counts * part).sum(), (counts * whole).sum())


def precision_and_recall(task: str, hits: Array, found: Array, wanted: Array) -> Measures:
    precision, recall = share(hits, found), share(hits, wanted)
    return {f"{task} precision": precision, f"{task} recall": recall, f"{task} F1": _f1(precision, recall)}
