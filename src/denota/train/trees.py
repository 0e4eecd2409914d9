"""Train forests with LightGBM, and store them as arrays."""

from collections.abc import Container
from typing import Any

import lightgbm
import numpy as np

from denota.models.scorers import Forest
from denota.support.arrays import Array


def fit_forest(
    features: tuple[str, ...],
    rows: Array,
    labels: Array,
    weights: Array,
    *,
    trees: int,
    groups: Array | None = None,
    rising: Container[str] = (),
    base: Forest | None = None,
    **parameters: Any,
) -> Forest:
    """With a `base` of the same features, it is that forest and trees that mend its errors on these rows."""
    start = base.score(dict(zip(features, rows.T, strict=True))) if base else None
    booster = fit_booster(features, rows, labels, weights, trees, groups, rising, parameters, start)
    return _joined(base, to_forest(booster, features)) if base else to_forest(booster, features)


def _joined(first: Forest, second: Forest) -> Forest:
    nodes = len(first.left)
    return Forest(
        first.features,
        np.append(first.roots, second.roots + nodes),
        np.append(first.column, second.column),
        np.append(first.threshold, second.threshold),
        np.append(first.left, second.left + nodes),
        np.append(first.value, second.value),
        np.maximum(first.depth, second.depth),
    )


def fit_booster(
    features: tuple[str, ...],
    rows: Array,
    labels: Array,
    weights: Array,
    trees: int,
    groups: Array | None,
    rising: Container[str],
    parameters: dict[str, Any],
    start: Array | None = None,
) -> lightgbm.Booster:
    settings = {
        "objective": "binary",
        "num_leaves": 40,
        "max_depth": 6,
        "learning_rate": 0.1,
        "min_data_in_leaf": max(2, min(40, len(rows) // 100)),
        "lambda_l2": 5.0,
        "feature_fraction": 0.5,
        "max_bin": 63,
        "monotone_constraints": [int(name in rising) for name in features],
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
        **parameters,
    }
    dataset = lightgbm.Dataset(rows, labels, weight=weights, group=groups, init_score=start)
    return lightgbm.train(settings, dataset, trees)


def to_forest(booster: lightgbm.Booster, features: tuple[str, ...]) -> Forest:
    dump = booster.dump_model()
    scale = 1 / len(dump["tree_info"]) if dump["average_output"] else 1.0
    nodes: list[tuple[dict[str, Any], int]] = [(tree["tree_structure"], 0) for tree in dump["tree_info"]]
    roots = np.arange(len(nodes), dtype=np.int32)
    splits = []
    # The list grows as it is read, which puts each node's two children side by side.
    for index, (node, depth) in enumerate(nodes):
        if "split_feature" not in node:
            splits.append((0, np.inf, index, node["leaf_value"] * scale))
            continue
        # LightGBM reads NaN as 0 in a column that had none in training.
        missing_left = node["default_left"] if node["missing_type"] == "NaN" else node["threshold"] >= 0
        column = node["split_feature"] + (0 if missing_left else len(features))
        splits.append((column, min(node["threshold"], 1e38), len(nodes), node["internal_value"] * scale))
        nodes += [(node["left_child"], depth + 1), (node["right_child"], depth + 1)]
    column, exact, left, value = (np.array(values) for values in zip(*splits, strict=True))
    # Rounded down, a float32 threshold splits float32 values exactly as the float64 one does.
    threshold = exact.astype(np.float32)
    threshold = np.where(threshold > exact, np.nextafter(threshold, np.float32(-np.inf)), threshold)
    depth_reached = np.array(nodes[-1][1])
    return Forest(
        features,
        roots,
        column.astype(np.int16),
        threshold,
        left.astype(np.int32),
        value.astype(np.float32),
        depth_reached,
    )
