"""`denota evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from denota.cli.common import Kb, Lang, Preset, Recognizer, check_outputs, output
from denota.cli.tables import print_table
from denota.errors import require_extra


def evaluate(
    gold: Annotated[
        list[Path],
        typer.Argument(
            metavar="GOLD...", help="Labelled JSON Lines, CoNLL, LGL or SpatialML files, or folders of them."
        ),
    ],
    kb: Kb = None,
    lang: Lang = None,
    preset: Preset = "default",
    recognizer: Recognizer = None,
    from_text: Annotated[bool, typer.Option("--from-text", help="Also score linking from raw text.")] = False,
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
) -> None:
    """Score the linker on labelled documents, beside the commonest-target baseline."""
    import json

    from denota.evaluate import evaluation
    from denota.evaluate.corpora import read_gold
    from denota.evaluate.report import html_report, shown
    from denota.linker import Linker

    if ablate:
        require_extra("train", "lightgbm", "sklearn")
    check_outputs([report], gold)
    linker = Linker(kb, lang=lang, preset=preset, recognizer=recognizer, top_k=evaluation.ALL_CANDIDATES)
    corpora: dict[str, Any] = {str(path): read_gold(path) for path in gold}
    done = [
        evaluation.evaluate(name, documents, linker, from_text=from_text)
        for name, documents in corpora.items()
    ]
    if report:
        with output(report) as file:
            file.write(html_report(done))
    ablation = {}
    if ablate:
        from denota import progress
        from denota.evaluate.ablation import ablate as run_ablation

        with progress.shown() as bar:
            ablation = run_ablation(corpora, linker, kb, examples, bar)

    for each in done:
        own = {label: row[each.name] for label, row in ablation.items() if each.name in row}
        if as_json:
            figures = {
                name: {"baseline": asdict(theirs), "denota": asdict(ours)}
                for name, (theirs, ours) in each.figures.items()
            }
            line = json.dumps(
                {"gold": each.name, "figures": figures, "ablation": {k: asdict(v) for k, v in own.items()}}
            )
            print(json.dumps(json.loads(line, parse_constant=lambda _: None), ensure_ascii=False))
            continue
        print_table(
            f"{each.name}: {each.mentions:,} mentions in {each.documents:,} documents",
            ["", "baseline", "95% interval", "Denota", "95% interval"],
            [
                [name, *shown(name, theirs), *shown(name, ours)]
                for name, (theirs, ours) in each.figures.items()
            ],
        )
        if own:
            rows = [[label, *shown("accuracy", figure)] for label, figure in own.items()]
            print_table(f"{each.name}: ablation", ["features", "accuracy", "95% interval"], rows)
