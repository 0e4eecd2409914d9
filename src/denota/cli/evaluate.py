"""`denota evaluate`."""

import json
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from denota.cli.common import Kb, Lang, Preset, Recognizer, TacDocs, complain, lists_among
from denota.cli.tables import print_table
from denota.errors import UsageError, require_extra
from denota.formats.write.files import check_outputs, output

if TYPE_CHECKING:
    from denota.evaluate.evaluation import Evaluation
    from denota.evaluate.measures import Figure

_GOLD = "Labelled JSON Lines, ELEVANT, CoNLL, LGL, SpatialML or NIF files, folders of them, or TAC's answers."


class Half(StrEnum):
    READ = "read"
    SCORED = "scored"


def evaluate(
    gold: Annotated[list[Path], typer.Argument(metavar="GOLD...", help=_GOLD)],
    kbs: Kb = None,
    lang: Lang = None,
    preset: Preset = "default",
    recognizer: Recognizer = None,
    from_text: Annotated[bool, typer.Option("--from-text", help="Also score linking from raw text.")] = False,
    half: Annotated[
        Half | None,
        typer.Option(help="Only the documents whose errors you read, or those that you only score."),
    ] = None,
    ablate: Annotated[
        bool, typer.Option("--ablate", help="Retrain without, and with only, each kind of evidence.")
    ] = False,
    examples: Annotated[
        int, typer.Option(min=1, help="Excerpts that each model of an ablation learns from.")
    ] = 2000,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Write the errors and a calibration plot.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    gold_kb: Annotated[
        Path | None, typer.Option(help="The KB of the gold ids, to carry them over by Wikidata id.")
    ] = None,
    tac_queries: Annotated[Path | None, typer.Option(help="The queries that TAC's answers are to.")] = None,
    tac_docs: TacDocs = None,
    tac_system: Annotated[
        Path | None, typer.Option(help="Score this file of TAC answers, and link nothing.")
    ] = None,
) -> None:
    """Score the linker on labelled documents, beside the commonest-target baseline."""
    from denota.evaluate import evaluation
    from denota.evaluate.gold import in_half, in_own_ids, read_by_language, with_language
    from denota.evaluate.report import html_report
    from denota.formats.labelled.corpora import read_gold, without_foreign
    from denota.formats.labelled.tac import read_tac_gold, read_tac_output
    from denota.formats.write.formats import format_of
    from denota.kb.catalog.stacks import Stacks
    from denota.linker import Linker
    from denota.support import progress

    if ablate:
        require_extra("train", "lightgbm", "sklearn")
    if bool(tac_queries) != bool(tac_docs) or (gold[0].suffix == ".tab" and not (tac_queries or tac_system)):
        raise UsageError("TAC's answers need --tac-queries with --tac-docs, or else --tac-system.")
    if report:
        format_of(report, ["html"])
    check_outputs([report], [*gold, tac_queries, tac_system, *lists_among(kbs)])
    ablation: dict[str, dict[str, Figure]] = {}
    if tac_system:
        corpora = {
            str(path): in_half(read_tac_gold(path, tac_queries, tac_docs), half, path) for path in gold
        }
        done = [
            evaluation.evaluate_answers(name, each, read_tac_output(tac_system, each))
            for name, each in corpora.items()
        ]
    else:
        linker = Linker(kbs, lang=lang, preset=preset, recognizer=recognizer, top_k=evaluation.ALL_CANDIDATES)
        labelled_in = Stacks(gold_kb) if gold_kb else None
        corpora = {}
        for path in gold:
            documents = (
                with_language(read_tac_gold(path, tac_queries, tac_docs), lang)
                if tac_queries
                else read_by_language(
                    partial(read_gold, path, elevant=True), labelled_in or linker.stacks, lang
                )
            )
            if ablate and any(each.benchmark for each in documents):
                raise UsageError(f"--ablate needs gold with `mentions`, and {path} is in ELEVANT's format.")
            documents = without_foreign(in_half(documents, half, path), path, complain)
            corpora[str(path)], lost = in_own_ids(documents, linker.stacks, labelled_in)
            if lost:
                complain(f"{path}: {lost:,} answers have no Wikidata id in {gold_kb}, and are not scored.")
        with linker.stacks.blaming_damage():
            done = [
                evaluation.evaluate(name, each, linker, from_text=from_text) for name, each in corpora.items()
            ]
        if ablate:
            from denota.evaluate.ablation import ablate as run_ablation

            with progress.shown() as bar, linker.stacks.blaming_damage():
                ablation = run_ablation(dict(corpora), linker, examples, bar)
    if report:
        with output(report, "html") as file:
            file.write(html_report(done, with_errors=half != Half.SCORED))
    for each in done:
        own = {label: row[each.name] for label, row in ablation.items() if each.name in row}
        (_print_json if as_json else _print_tables)(each, own)
        if each.note:
            complain(f"{each.name}: {each.note}")


def _print_json(done: "Evaluation", ablation: dict[str, "Figure"]) -> None:
    def plain(figure: "Figure") -> dict[str, float | None]:
        return {name: value if value == value else None for name, value in asdict(figure).items()}

    figures = {
        name: {"baseline": plain(theirs), "denota": plain(ours)}
        for name, (theirs, ours) in done.figures.items()
    }
    line = {"gold": done.name, "figures": figures, "ablation": {k: plain(v) for k, v in ablation.items()}}
    print(json.dumps(line | ({"compared_by_name": done.compared_by_name} if done.compared_by_name else {})))


def _print_tables(done: "Evaluation", ablation: dict[str, "Figure"]) -> None:
    from denota.evaluate.report import shown

    print_table(
        f"{done.name}: {done.mentions:,} mentions in {done.documents:,} documents",
        ["", "baseline", "95% interval", "Denota", "95% interval"],
        [[name, *shown(name, theirs), *shown(name, ours)] for name, (theirs, ours) in done.figures.items()],
    )
    if ablation:
        rows = [[label, *shown("accuracy", figure)] for label, figure in ablation.items()]
        print_table(f"{done.name}: ablation", ["features", "accuracy", "95% interval"], rows)
