"""All that fitting needs of cases, as named tables: their labels, and what the linker's own code makes of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from denota.models.scorers import Table
from denota.pipeline import registry
from denota.pipeline.draft import Cut
from denota.pipeline.features import spans
from denota.pipeline.validate import unanswered_features
from denota.train.cases import Case
from denota.train.data import FOLDS
from denota.train.examples import fold_of


class _Before(NamedTuple):
    """The rows of earlier cases. A table's rows are numbered through all its cases."""

    queries: int = 0
    candidates: int = 0
    spans: int = 0


def _queries(case: Case, _: _Before) -> Table:
    fold = np.full(len(case.answers), fold_of(case.origin, FOLDS, "stacking"), np.int8)
    return {
        "weight": case.weights,
        "is_nil": case.is_nil(),
        "fold": fold,
        "style": np.full(len(fold), case.style),
    }


def _candidates(case: Case, before: _Before) -> Table:
    candidates = case.candidates
    return {
        "query": candidates.query + before.queries,
        "grade": case.grades(candidates).astype(np.int8),
        "answerable": ~candidates.facts["outside"],
    }


def _spans(case: Case, before: _Before) -> Table:
    own, truths = case.batch.spans, case.truths
    return {
        "query": own.query + before.queries,
        "start": own.start,
        "end": own.end,
        "is_name": truths.is_name,
        "weight": truths.weight,
    }


def _overlaps(case: Case, before: _Before) -> Table:
    one, other = case.batch.spans.overlaps
    return {"one": one + before.spans, "other": other + before.spans}


FOR_LINKS: dict[str, Callable[[Case, _Before], Table]] = {
    "queries": _queries,
    "candidates": _candidates,
    "unanswered queries": lambda case, _: unanswered_features(case.batch, case.candidates),
}
FOR_SPANS: dict[str, Callable[[Case, _Before], Table]] = {
    "spans": _spans,
    "overlaps": _overlaps,
    "features of spans": lambda case, _: spans.of_spans(case.batch),
    "features of spans' candidates": lambda case, _: spans.of_candidates(case.candidates),
}
_OTHER_THAN_GROUPS = FOR_LINKS | FOR_SPANS


def tabulate(cases: Iterable[Case], names: Sequence[str], cut: Cut | None = None) -> dict[str, Table]:
    """Each name is a feature group's, or one of those above. With a cut, they are of the candidates that stay."""
    pieces: dict[str, list[Table]] = {name: [] for name in names}
    before = _Before()
    for case in cases:
        after = _Before(
            before.queries + len(case.answers),
            before.candidates + len(case.candidates),
            before.spans + len(case.batch.spans),
        )
        own = _kept(case, cut, slice(before.candidates, after.candidates)) if cut else case
        for name in names:
            pieces[name].append(_table(name, own, before))
        before = after
    return {name: _joined(pieces.pop(name), is_group=name in registry.GROUPS) for name in names}


def maker_of(name: str) -> Callable[..., object]:
    return registry.GROUPS[name].compute if name in registry.GROUPS else tabulate


def _kept(case: Case, cut: Cut, rows: slice) -> Case:
    return replace(case, candidates=Cut(cut.probability[rows], cut.stays[rows], {}).kept(case.candidates))


def _table(name: str, case: Case, before: _Before) -> Table:
    if group := registry.GROUPS.get(name):
        return registry.compute({name: tuple(group.features)}, case.batch, case.candidates)
    return _OTHER_THAN_GROUPS[name](case, before)


def _joined(pieces: list[Table], *, is_group: bool) -> Table:
    pieces = [piece for piece in pieces if piece]
    return {
        name: np.concatenate(
            [piece[name] for piece in pieces], dtype=np.float32 if is_group else None, casting="unsafe"
        )
        for name in (pieces[0] if pieces else ())
    }
