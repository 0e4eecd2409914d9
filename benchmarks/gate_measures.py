"""What the gate measures. The scorers, in tools/, and the cases, in cases/, lie beside the folder of data."""

import csv
import importlib
import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from anyascii import anyascii
from common import gold
from matching import rows_of, scores
from rapidfuzz import fuzz, process

from denota import Document, Linker
from denota.build.builder import build
from denota.build.options import BuildOptions
from denota.build.sources.discover import find_sources
from denota.pipeline.model import Model
from denota.support.progress import Progress

Json = dict[str, Any]
Pairs = list[tuple[Json, Any]]
"""Each document or row, with its answer."""

# Of every other figure, more is better.
ERRORS = ("never named", "wrong", "wrong at 0.9")
_OWN_CASES = Path(__file__).parents[1] / "tests" / "link" / "texts.jsonl"
_ALIKE = 65


class Run(NamedTuple):
    pairs: Pairs
    score: Callable[[Pairs], dict[str, float]]  # A count is an int.
    halved_by: str | None = "id"  # Cases have no halves.
    is_right: Callable[[Json, Any], bool] | None = None  # for cases, whose failures may be read


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    scratch: Path  # for the KBs of lists
    model: Model | None

    @property
    def cases(self) -> Path:
        return self.data.parent / "cases"

    def tool(self, name: str) -> ModuleType:
        if (folder := str(self.data.parent / "tools")) not in sys.path:
            sys.path.append(folder)
        return importlib.import_module(name)

    def linker(self, *kbs: str | Path) -> Linker:
        """Each is `gazetteer`, `default`, a sample KB's name without its prefix, or a list's file."""
        return Linker(list(map(self._kb, kbs)), model=self.model)

    def _kb(self, name: str | Path) -> str | Path:
        if isinstance(name, str):
            return name if name in ("gazetteer", "default") else self.work / f"kb-{name}"
        if not (folder := self.scratch / f"kb-{name.stem}").exists():
            build(find_sources([name], None), folder, BuildOptions(), Progress())
        return folder

    def linked(self, documents: list[Json], *kbs: str | Path, raw: bool = False) -> Pairs:
        given = [{key: each[key] for key in each if not (raw and key == "mentions")} for each in documents]
        answers = self.linker(*kbs).link_all(map(Document.from_dict, given))
        return [(document, answer.to_dict()) for document, answer in zip(documents, answers, strict=True)]


def _by_span(pairs: Pairs) -> Iterable[dict]:
    """The labels and then the answers, as score.py reads them."""
    for side in zip(*pairs, strict=True):
        yield {(each["id"], at["start"], at["end"]): at for each in side for at in each.get("mentions", ())}


def linking(name: str, bench: Bench) -> Run:
    def score(pairs: Pairs) -> dict[str, float]:
        found = bench.tool("score").score(*_by_span(pairs))
        return {"accuracy": found["accuracy"], "in-KB macro": found["in_kb_macro"], "B3+": found["b3plus_f1"]}

    return Run(bench.linked(gold(bench.data, name), name.partition("-")[2]), score)


def recognition(name: str, bench: Bench, kb: str = "gazetteer") -> Run:
    pairs = bench.linked(gold(bench.data, name), kb, raw=True)
    return Run(pairs, lambda own: {"F1": bench.tool("score").score(*_by_span(own))["f1"]})


def raw_text(bench: Bench, kbs: tuple[str, ...] = ("en-tables", "gazetteer")) -> Run:
    def score(pairs: Pairs) -> dict[str, float]:
        found = bench.tool("score_raw").score(*map(list, zip(*pairs, strict=True)))
        return {"F1": found["f1"], "right at 0.9": found["right_at_0.9_or_more"]}

    return Run(bench.linked(gold(bench.data, "raw-en"), *kbs), score)


def listed(name: str, under: tuple[str, ...], bench: Bench) -> Run:
    file = bench.data / "gold" / f"{name}.csv"
    ids = {row["id"] for row in rows_of(file)}

    def score(pairs: Pairs) -> dict[str, float]:
        found = bench.tool("score_list").score(ids, [answer for _, answer in pairs])
        if "f1" in found:
            return {"F1": found["f1"], "precision": found["precision"], "recall": found["recall"]}
        return {"recall": found["recall"], "never named": found["never_named"]}

    return Run(bench.linked(gold(bench.data, name), file, *under), score)


def _cases(bench: Bench, file: Path, passes: Callable[[Json], bool], *kbs: str | Path) -> Run:
    pairs = bench.linked(list(map(json.loads, file.read_text(encoding="utf-8").splitlines())), *kbs)
    return Run(
        pairs, lambda own: {"pass": sum(passes(each) for _, each in own)}, None, lambda _, each: passes(each)
    )


def texts(file: str | Path, kb: str, bench: Bench) -> Run:
    return _cases(bench, bench.cases / file, bench.tool("check_cases").passes, kb)


def identity_texts(bench: Bench) -> Run:
    folder, passes = bench.cases / "identity", bench.tool("check_cases").passes
    return _cases(bench, folder / "texts.jsonl", passes, folder / "list.csv", "gazetteer")


def identity_apart(bench: Bench) -> Run:
    def passes(case: Json) -> bool:
        one, other = (
            {each["entity"] or each.get("cluster") for each in case["mentions"] if each["text"] == name}
            for name in case["apart"]
        )
        return bool(one and other) and one.isdisjoint(other)

    return _cases(bench, bench.cases / "identity" / "apart.jsonl", passes, "gazetteer")


def _matched(bench: Bench, rows: list[Json], entities: Path) -> Pairs:
    return list(zip(rows, bench.linker(entities).match(row["name"] for row in rows), strict=True))


def identity_column(bench: Bench) -> Run:
    def is_right(row: Json, match: Any) -> bool:
        return bool((match.entity or "") == row["expected"])

    def score(pairs: Pairs) -> dict[str, float]:
        wrong = [match for row, match in pairs if not is_right(row, match)]
        sure = [match for match in wrong if match.entity and match.confidence >= 0.9]
        return {"wrong": len(wrong), "wrong at 0.9": len(sure)}

    folder = bench.cases / "identity"
    return Run(_matched(bench, rows_of(folder / "column.csv"), folder / "list.csv"), score, None, is_right)


def _matching_f1(pairs: Pairs) -> dict[str, float]:
    return {"F1": scores((row["expected"], match.entity or "") for row, match in pairs)[0]}


def names_column(bench: Bench) -> Run:
    folder = bench.data / "gold"
    return Run(
        _matched(bench, rows_of(folder / "names-column.csv"), folder / "names-list.csv"), _matching_f1, "name"
    )


def name_pairs(bench: Bench) -> Run:
    """Pairs that are nothing alike share a list, since a list for each would take minutes to build."""
    rows = rows_of(bench.data / "gold" / "name-pairs.csv")
    names = [anyascii(row[side]).lower() for row in rows for side in ("name", "listed")]
    likeness = process.cdist(names, names, scorer=fuzz.token_set_ratio).reshape(len(rows), 2, len(rows), 2)
    are_alike = likeness.max(axis=(1, 3)) >= _ALIKE
    lists: list[list[int]] = []
    for at in range(len(rows)):
        if (own := next((each for each in lists if not are_alike[at, each].any()), None)) is None:
            lists.append(own := [])
        own.append(at)
    pairs: Pairs = []
    for number, own in enumerate(lists):
        with (file := bench.scratch / f"pairs-{number}.csv").open("w", encoding="utf-8", newline="") as table:
            entries = ((f"p{at}", rows[at]["listed"], rows[at]["type"]) for at in own)
            csv.writer(table).writerows([("id", "name", "type"), *entries])
        asked = [rows[at] | {"expected": f"p{at}" * (rows[at]["same"] == "true")} for at in own]
        pairs += _matched(bench, asked, file)
    return Run(pairs, _matching_f1, "name")


# The gold files of places are not here, since the linker trains on them.
MEASURES: dict[str, Callable[[Bench], Run]] = {
    **{name: partial(linking, name) for name in ("wiki-en", "wiki-pt", "wiki-es", "news-en", "news-pt")},
    "raw-en": raw_text,
    **{name: partial(recognition, name) for name in ("ner-en", "ner-en-news", "ner-pt", "ner-es")},
    "list-congress": partial(listed, "list-congress", ("pt", "gazetteer")),
    "list-livingstone": partial(listed, "list-livingstone", ("gazetteer",)),
    **{f"texts-{lang}": partial(texts, f"texts-{lang}.jsonl", lang) for lang in ("en", "pt", "es")},
    "texts-tests": partial(texts, _OWN_CASES, "gazetteer"),
    "papers-default": partial(texts, "papers-default.jsonl", "gazetteer"),
    "identity-texts": identity_texts,
    "identity-apart": identity_apart,
    "identity-column": identity_column,
    "names-column": names_column,
    "name-pairs": name_pairs,
}
