"""Score a linker on the gold files' scored halves and on the cases, and exit with 1 if a figure is past its floor.

The scorers and the cases are in tools/ and cases/, beside DATA. `--record` writes the floors from three seeds' models.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from common import in_scored_half
from gate_measures import ERRORS, MEASURES, Bench, Run

from denota.pipeline.model import Model

FLOORS = Path(__file__).with_name("floors.json")
# A few seeds may agree by chance, and they do not vary the examples.
_LEAST_MARGIN = 0.5
# A count may be one case off, unless it is so small that it would then hold nothing.
_SMALL_COUNT = 5


def figures(run: Run, half: str = "scored") -> dict[str, float]:
    if half == "whole" or not run.halved_by:
        return run.score(run.pairs)
    return run.score(
        [each for each in run.pairs if in_scored_half(each[0][run.halved_by]) == (half == "scored")]
    )


def floor_of(figure: str, values: Sequence[float]) -> float:
    """The worst of the seeds, and as much again as they differ by. For a count of errors it is a ceiling."""
    least = int(min(values) >= _SMALL_COUNT) if isinstance(values[0], int) else _LEAST_MARGIN
    margin = max(max(values) - min(values), least)
    return round(max(values) + margin if figure in ERRORS else max(min(values) - margin, 0), 2)


def record(benches: Sequence[Bench], names: Sequence[str], floors: dict[str, float]) -> None:
    for name in names:
        by_seed = [figures(MEASURES[name](bench)) for bench in benches]
        for figure in by_seed[0]:
            values = [each[figure] for each in by_seed]
            floors[f"{name}: {figure}"] = floor = floor_of(figure, values)
            _print_row(f"{name}: {figure}", floor, *values)
    FLOORS.write_text(json.dumps(floors, indent=1) + "\n")


def check(
    bench: Bench, names: Sequence[str], floors: dict[str, float], *, halves: bool, failures: bool
) -> bool:
    failed, shown = 0, ("scored", "read", "whole") if halves else ("scored",)
    _print_row("", "floor", *shown)
    for name in names:
        run = MEASURES[name](bench)
        by_half = [figures(run, half) for half in (shown if run.halved_by else shown[:1])]
        for figure, value in by_half[0].items():
            floor = floors.get(f"{name}: {figure}")
            fails = floor is None or (value > floor if figure in ERRORS else value < floor)
            notes = [f"of {len(run.pairs)}"] * (not run.halved_by) + ["FAILS"] * fails
            _print_row(f"{name}: {figure}", floor, *(each[figure] for each in by_half), *notes)
            failed += fails
        if failures and run.is_right:
            _print_failures(run)
    print(f"{failed} past the floor, or without one." if failed else "All pass.")
    return not failed


def _print_failures(run: Run) -> None:
    for case, answer in (each for each in run.pairs if not run.is_right(*each)):
        if isinstance(answer, dict):
            got = [
                (each["text"], each["entity"], round(each["confidence"], 2)) for each in answer["mentions"]
            ]
        else:
            got = [answer.entity_name, answer.confidence]
        print(f"    {case['kind']}: {(case.get('text') or case['name'])[:100]!r} gave {got}")


def _print_row(label: str, *cells: object) -> None:
    shown = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"{label:<32}" + "".join(f"{cell:>9}" for cell in shown), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="with the sample KBs")
    parser.add_argument("--model", type=Path, help="a linker's file, in place of the shipped one")
    parser.add_argument(
        "--only", nargs="+", default=["*"], help=f"names or patterns of: {', '.join(MEASURES)}"
    )
    parser.add_argument(
        "--halves", action="store_true", help="also print the read halves and the whole files"
    )
    parser.add_argument("--failures", action="store_true", help="also print the cases that fail")
    parser.add_argument(
        "--record", nargs="+", type=Path, metavar="MODEL", help="write the floors from three seeds' files"
    )
    options = parser.parse_args()
    if unknown := [each for each in options.only if not any(fnmatch(name, each) for name in MEASURES)]:
        parser.error(f"no measure is called {', '.join(unknown)}")
    names = [name for name in MEASURES if any(fnmatch(name, each) for each in options.only)]
    floors = json.loads(FLOORS.read_text()) if FLOORS.exists() else {}
    with tempfile.TemporaryDirectory() as scratch:
        benches = [
            Bench(options.data.resolve(), options.work, Path(scratch), file and Model.load(file))
            for file in options.record or [options.model]
        ]
        if options.record:
            record(benches, names, floors)
        elif not check(benches[0], names, floors, halves=options.halves, failures=options.failures):
            sys.exit(1)


if __name__ == "__main__":
    main()
