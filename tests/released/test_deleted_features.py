"""A stored model goes on without the features that have been deleted since."""

import numpy as np
import pytest

from denota.models.scorers import Linear
from denota.pipeline.earlier_formats import without_features
from denota.train.trees import fit_forest

NAMES = ("slight", "strong", "idle", "sometimes_missing")


@pytest.fixture(scope="module")
def table():
    rows = np.random.default_rng(0).normal(size=(4, 4000)).astype(np.float32)
    rows[2], rows[3, ::3] = 0, np.nan
    return dict(zip(NAMES, rows, strict=True))


@pytest.fixture(scope="module")
def forest(table):
    odds = (
        0.2 * (table["slight"] > 1) + 3 * table["strong"] + np.nan_to_num(table["sometimes_missing"], nan=2)
    )
    rows = np.array(list(table.values())).T
    return fit_forest(NAMES, rows, odds > 0, np.ones(len(rows)), trees=30, feature_fraction=1.0)


def scores_without(scorer, name, table):
    return without_features(scorer, {name}).score({key: table[key] for key in table.keys() - {name}})


def test_a_feature_that_no_tree_asks_for_changes_nothing(forest, table):
    assert scores_without(forest, "idle", table).tolist() == forest.score(table).tolist()


def test_a_slight_feature_changes_few_answers_and_not_the_mean(forest, table):
    before, after = forest.score(table), scores_without(forest, "slight", table)
    assert (before != after).any()
    assert ((before > 0) == (after > 0)).mean() > 0.98
    assert after.mean() == pytest.approx(before.mean(), abs=0.02)


def test_a_linear_model_takes_a_deleted_feature_as_missing(table):
    linear = Linear(NAMES, np.arange(4.0), np.arange(1.0, 5), np.array(0.5))
    missing = table | {"strong": np.full(4000, np.nan)}
    assert scores_without(linear, "strong", table) == pytest.approx(linear.score(missing))
