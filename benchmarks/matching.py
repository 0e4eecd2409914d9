"""`denota match` on gold/names-column.csv against gold/names-list.csv, beside RapidFuzz.

matching.py DATA [accuracy|speed]
"""

import csv
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

from common import DENOTA, in_scored_half, print_table, run
from rapidfuzz import fuzz, process, utils

from denota import Linker
from denota.text.normalize import fold
from denota.train.rewrite import with_slip

Row = dict[str, str]


def rows_of(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores(pairs: Iterable[tuple[str, str]]) -> tuple[float, float, float]:
    """F1, precision and recall, of pairs of the expected id and the given one."""
    right = given = wanted = 0
    for expected, answer in pairs:
        right += bool(answer) and answer == expected
        given, wanted = given + bool(answer), wanted + bool(expected)
    return 200 * right / (given + wanted), 100 * right / given, 100 * right / wanted


def by_rapidfuzz(column: list[Row], listed: list[Row]) -> list[str]:
    """At the threshold that suits this very file best."""
    names = ([row["name"] for row in rows] for rows in (column, listed))
    ratios = process.cdist(*names, scorer=fuzz.token_set_ratio, processor=utils.default_process)
    best = [(listed[each.argmax()]["id"], each.max()) for each in ratios]
    choices = ([key * int(ratio >= least) for key, ratio in best] for least in range(60, 101))
    return max(
        choices, key=lambda answers: scores(zip((row["expected"] for row in column), answers, strict=True))
    )


def pairs_in(labels: Sequence[object]) -> set[tuple[int, int]]:
    groups = defaultdict(list)
    for at, label in enumerate(labels):
        groups[label].append(at)
    return {pair for group in groups.values() for pair in combinations(group, 2)}


def accuracy(gold: Path, folder: Path) -> None:
    column, listed = rows_of(gold / "names-column.csv"), rows_of(gold / "names-list.csv")
    run(
        *DENOTA,
        "match",
        gold / "names-column.csv",
        "--column",
        "name",
        "--kb",
        folder / "kb",
        "-o",
        folder / "out.csv",
    )
    matched = rows_of(folder / "out.csv")
    systems = {
        "RapidFuzz": by_rapidfuzz(column, listed),
        "Denota": [row["entity"] for row in matched],
        "Denota, at 0.9 or more": [row["entity"] * (float(row["confidence"] or 0) >= 0.9) for row in matched],
    }
    table = []
    for name, answers in systems.items():
        pairs = [(row["expected"], answer) for row, answer in zip(column, answers, strict=True)]
        unread = (pair for pair, row in zip(pairs, column, strict=True) if in_scored_half(row["name"]))
        table.append((name, *scores(pairs), scores(unread)[0]))
    print_table(["matching", "F1", "precision", "recall", "scored half"], table)

    # Both files as one list, against a KB that has none of it.
    rows = [(row["name"], row["id"]) for row in listed] + [
        (row["name"], row["expected"]) for row in column if row["expected"]
    ]
    random.Random(0).shuffle(rows)
    (folder / "other.csv").write_text("id,name\n1,Qqq\n")
    run(*DENOTA, "build", folder / "other.csv", "-o", folder / "other")
    clusters = {
        "the same words in any order": [frozenset(fold(name).split()) for name, _ in rows],
        "Denota": [
            each.cluster or each.name for each in Linker(folder / "other").match(name for name, _ in rows)
        ],
    }
    true = pairs_in([key for _, key in rows])
    found = {name: pairs_in(labels) for name, labels in clusters.items()}
    print_table(
        ["duplicates", "precision of pairs", "recall"],
        [
            (name, 100 * len(each & true) / len(each), 100 * len(each & true) / len(true))
            for name, each in found.items()
        ],
    )


def speed(gold: Path, folder: Path) -> None:
    """In the longer columns every name has two typos, so that few rows repeat."""
    chance, names = random.Random(0), [row["name"] for row in rows_of(gold / "names-column.csv")]
    files = {len(names): gold / "names-column.csv"}
    for count in 100_000, 1_000_000:
        files[count] = folder / f"{count}.csv"
        with files[count].open("w", encoding="utf-8", newline="") as file:
            cells = (
                with_slip(with_slip(f"{name:<4}", chance), chance) for name in chance.choices(names, k=count)
            )
            csv.writer(file).writerows([cell] for cell in ("name", *cells))
    costs = (
        (
            count,
            run(*DENOTA, "match", path, "--column", "name", "--kb", folder / "kb", "-o", folder / "out.csv"),
        )
        for count, path in files.items()
    )
    print_table(
        ["rows", "seconds", "rows a second", "private MB"],
        ((count, cost.seconds, round(count / cost.seconds), cost.megabytes) for count, cost in costs),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        gold_folder, parts = Path(sys.argv[1]) / "gold", {"accuracy": accuracy, "speed": speed}
        run(*DENOTA, "build", gold_folder / "names-list.csv", "-o", Path(temporary) / "kb")
        for part in sys.argv[2:] or parts:
            parts[part](gold_folder, Path(temporary))
