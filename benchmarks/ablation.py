"""What the draft's cut loses, and what each feature and each kind of made-up sentence is worth.

    ablation.py DATA WORK [cut] [features] [kinds]

It reads the store that `denota train linker --shipped` left in WORK. Each example is judged by the models that were
fitted without its fold. A loss is the mean log loss of the right answer, in thousandths.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import print_table

from denota.models.scorers import Scorer, Table
from denota.pipeline.draft import Cut, cut
from denota.pipeline.earlier_formats import without_features
from denota.pipeline.model import Calibrated, Model
from denota.pipeline.settings import Settings
from denota.pipeline.validate import decide, winner_features
from denota.support.arrays import Array, group_softmax
from denota.support.progress import Progress
from denota.train.data import Data
from denota.train.generated import KINDS, OVERSHADOWED_KINDS
from denota.train.linker import Shortlist, Tables, fit, shortlists, span_rows, winners_of
from denota.train.shipped import Recipe
from denota.train.stages import PartRows, Stage
from denota.train.store import Store
from denota.train.tables import FOR_LINKS, FOR_SPANS

# Features are judged on one query or span in so many.
SAMPLED = 6
# Kinds are left out together, in so many turns, and each is judged on its own sentences.
TURNS = 3
SMALL_TOWN = 20_000


def store_of(data: Path, work: Path, settings: Settings, keeps: Callable[[str], bool] = bool) -> Store:
    parts = {name: part for name, part in Recipe(data, work).parts(settings).items() if keeps(name)}
    return Store(work / "store" / settings.name, parts, settings, keep_draft=True)


def stored_lists(store: Store, draft: Stage | None) -> list[Shortlist]:
    parts = store.tables([*FOR_LINKS, *FOR_SPANS, *store.settings.first_features], Progress())
    return shortlists(store, parts, store.settings, draft, Progress())


def stored_draft(store: Store) -> Stage:
    return store.draft(lambda: sys.exit("Train the shipped linker first."), Progress())


def recall_at_cut(data: Path, work: Path) -> None:
    store, counts = store_of(data, work, Settings()), defaultdict(Counter)
    for name, kept in zip(store.parts, stored_lists(store, stored_draft(store)), strict=True):
        query, is_right = kept.tables["candidates"]["query"], kept.tables["candidates"]["grade"] > 0
        stays = np.isin(np.arange(len(query)), kept.rows)
        is_right &= kept.tables["queries"]["weight"][query] > 0
        people = 10 ** kept.tables["places"]["population"] - 1
        classes = {
            re.split(r",| in ..$", name)[0]: is_right,
            "all: small towns": is_right & (people < SMALL_TOWN),
            "all: entries of a list": is_right & (kept.tables["own list"]["in_your_list"] == 1),
            "all": is_right,
        }
        for label, rows in classes.items():
            counts[label].update(found=len(set(query[rows])), kept=len(set(query[rows & stays])))
        counts["all"].update(candidates=len(query), staying=len(kept.rows))
    rows = (
        (label, n["found"], f"{100 * n['kept'] / n['found']:.2f}")
        for label, n in counts.items()
        if n["found"]
    )
    print_table(["examples", "names whose entity is retrieved", "% that keep it"], sorted(rows))
    print(f"\n{counts['all']['staying'] / counts['all']['candidates']:.0%} of the candidates stay.")


class Sample(NamedTuple):
    """The candidates of some queries of one fold."""

    candidates: Table
    weight: Array
    is_nil: Array


def sample_of(lists: Sequence[Shortlist], fold: int) -> Sample:
    tables, weights, nils = [], [], []
    for kept in lists:
        queries, query = kept.tables["queries"], kept.column("query")
        rows = ((queries["fold"] == fold) & (queries["weight"] > 0))[query] & (query % SAMPLED == 0)
        own, number = np.unique(query[rows], return_inverse=True)
        columns = {**kept.features, **{name: kept.column(name) for name in ("grade", "answerable")}}
        tables.append(
            {name: each[rows] for name, each in columns.items()} | {"query": number + sum(map(len, nils))}
        )
        weights.append(queries["weight"][own])
        nils.append(queries["is_nil"][own])
    joined = {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}
    return Sample(joined, np.concatenate(weights), np.concatenate(nils))


def log_losses(probability: Array, is_so: Array) -> Array:
    return -1000 * np.log(np.where(is_so, probability, 1 - probability).clip(0.001))


def link_loss(model: Model, sample: Sample) -> float:
    """The sum of the ranker's and the two validators'."""
    table, query, queries = sample.candidates, sample.candidates["query"], len(sample.weight)
    drafted = cut(query, table, model.draft.score(table))
    table = {**table, **drafted.features}
    scores, is_right = model.ranker.score(table), table["grade"] > 0
    winner, of_winner = winner_features(query, queries, table, drafted.probability, scores, {})
    share = np.bincount(query, group_softmax(query, scores, queries) * is_right)
    losses = (
        log_losses(share, np.bincount(query, is_right) > 0),
        log_losses(model.right.probability(of_winner), is_right[winner]),
        log_losses(model.nil.probability(of_winner), sample.is_nil),
    )
    return float(np.average(sum(losses), weights=sample.weight))


def span_loss(model: Calibrated, table: Table, is_name: Array) -> float:
    return float(log_losses(model.probability(table), is_name).mean())


def knocked_out(model: Model, feature: str) -> Model:
    right, nil = (
        replace(each, scorer=without_features(each.scorer, {feature})) for each in (model.right, model.nil)
    )
    draft, ranker = (without_features(each, {feature}) for each in (model.draft, model.ranker))
    return Model(model.settings, draft, ranker, right, nil)


def splits(feature: str, *forests: Scorer) -> int:
    names = (
        np.array(each.features * 2)[each.column[each.left > np.arange(len(each.left))]] for each in forests
    )
    return sum(int((each == feature).sum()) for each in names)


def rows_of_spans(lists: Sequence[Shortlist], without: Sequence[Model]) -> Iterator[PartRows]:
    ranker = Stage(without[0].ranker, [each.ranker for each in without])
    return (span_rows(winners_of(kept, ranker), without) for kept in lists)


def features(data: Path, work: Path) -> None:
    """The trees stay as they are, and follow the commoner way where they ask for it. A refit would lose less."""
    store = store_of(data, work, Settings())
    whole, without = fit(store, store.settings, Progress(), with_spans=True)
    lists, model = stored_lists(store, stored_draft(store)), without[0]
    sample = sample_of(lists, 0)
    base, forests = (
        link_loss(model, sample),
        (whole.draft, whole.ranker, whole.right.scorer, whole.nil.scorer),
    )
    added = {name: link_loss(knocked_out(model, name), sample) - base for name in model.right.scorer.features}
    print_table(
        ["feature of links", "splits", f"adds to a loss of {base:.1f}"],
        ((name, splits(name, *forests), f"{added[name]:.3f}") for name in sorted(added, key=added.get)),
    )

    parts = [
        (each, ((each.folds == 0) & (each.weights > 0)).nonzero()[0][::SAMPLED])
        for each in rows_of_spans(lists, without)
    ]
    table = {
        name: np.concatenate([each.table[name][rows] for each, rows in parts]) for name in parts[0][0].table
    }
    is_name = np.concatenate([each.labels[rows] for each, rows in parts])
    base, scorer = span_loss(model.spans, table, is_name), model.spans.scorer
    added = {
        name: span_loss(replace(model.spans, scorer=without_features(scorer, {name})), table, is_name) - base
        for name in scorer.features
    }
    print_table(
        ["feature of spans", "splits", f"adds to a loss of {base:.1f}"],
        (
            (name, splits(name, whole.spans.scorer), f"{added[name]:.3f}")
            for name in sorted(added, key=added.get)
        ),
    )


@dataclass(frozen=True)
class WithoutKinds:
    """A `CaseSource` in which some kinds of sentence have no weight."""

    store: Store
    kinds: Sequence[str]

    def tables(
        self, names: Sequence[str], progress: Progress, cuts: Sequence[Cut] | None = None
    ) -> list[Tables]:
        parts = self.store.tables(names, progress, cuts)
        for tables in parts if "queries" in names else ():
            queries, spans = dict(tables["queries"]), dict(tables["spans"])
            counts = ~np.isin(queries["style"], self.kinds)
            tables["queries"] = queries | {"weight": queries["weight"] * counts}
            tables["spans"] = spans | {"weight": spans["weight"] * counts[spans["query"]]}
        return parts

    def draft(self, data: Callable[[], Data], progress: Progress) -> Stage:
        raise NotImplementedError


def errors_by_kind(lists: Sequence[Shortlist], without: Sequence[Model]) -> dict[str, Counter]:
    ranker, found = Stage(without[0].ranker, [each.ranker for each in without]), defaultdict(Counter)
    for kept in lists:
        winners, queries = winners_of(kept, ranker), kept.tables["queries"]
        linked = np.choose(
            queries["fold"], [decide(each, winners.winner, winners.features).linked for each in without]
        )
        is_right = np.append(kept.tables["candidates"]["grade"], 0)[winners.winner] > 0
        is_wrong = np.where(linked, ~is_right, ~queries["is_nil"]) & (queries["weight"] > 0)
        spans = span_rows(winners, without)
        is_name = np.choose(spans.folds, [each.spans.probability(spans.table) > 0.5 for each in without])
        counted = {
            "names": queries["weight"] > 0,
            "links": is_wrong,
            "spans": spans.query[(is_name != spans.labels) & (spans.weights > 0)],
        }
        for what, rows in counted.items():
            for kind, count in Counter(queries["style"][rows]).items():
                found[kind][what] += count
    return found


def kinds(data: Path, work: Path) -> None:
    """On the first features alone and with no draft, since the stored one has learned from every kind."""
    settings = Settings(draft=False, later_groups=("parts",))
    store = store_of(
        data, work, settings, lambda name: name.startswith(("made up", "overshadowed", "typed names, gaz"))
    )
    lists, names = stored_lists(store, None), [kind.name for kind in (*KINDS, *OVERSHADOWED_KINDS)]

    def errors(left_out: Sequence[str]) -> dict[str, Counter]:
        return errors_by_kind(
            lists, fit(WithoutKinds(store, left_out), settings, Progress(), with_spans=True).without
        )

    def rows() -> Iterator[tuple]:
        whole = errors([])
        for turn in range(TURNS):
            less = errors(names[turn::TURNS])
            for kind in names[turn::TURNS]:
                yield (
                    kind,
                    whole[kind]["names"],
                    *(each[kind][what] for what in ("links", "spans") for each in (whole, less)),
                )

    print_table(["kind", "names", "wrong links", "without it", "wrong spans", "without it"], rows())


if __name__ == "__main__":
    studies = {"cut": recall_at_cut, "features": features, "kinds": kinds}
    for study in sys.argv[3:] or studies:
        studies[study](Path(sys.argv[1]), Path(sys.argv[2]))
