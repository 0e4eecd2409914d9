"""`denota match`."""

from pathlib import Path
from typing import Annotated

import typer

from denota.cli.common import (
    CorrectionsTable,
    Jobs,
    Kb,
    Lang,
    Scheduler,
    complain,
    lists_among,
    name_unread_sheets,
)


def match(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="CSV, TSV, Excel, OpenDocument or Parquet.")],
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The column of names.")] = None,
    context: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="A column that tells namesakes apart, such as city. Repeat it for more."
        ),
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="PER|ORG|LOC", help="Leave out entities of other types."),
    ] = None,
    kbs: Kb = None,
    lang: Lang = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", help="A .csv, .tsv, .xlsx, .parquet or .jsonl file. Default: print CSV."
        ),
    ] = None,
    runners_up: Annotated[int, typer.Option(min=0, max=20, help="List this many other candidates.")] = 2,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Leave less certain rows unmatched.")
    ] = 0.0,
    cluster: Annotated[bool, typer.Option(help="Group the rows that match nothing.")] = True,
    corrections: CorrectionsTable = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> None:
    """Match a table's column of names to a KB: one row in, one row out.

    Each cell is one whole name. The rows that match nothing and seem to be one get the same `cluster`.
    """
    from denota.formats.write.files import check_outputs
    from denota.formats.write.formats import RECORD_FORMATS, format_of
    from denota.linker import Linker
    from denota.resolve.match.answers import Wanted, types_named
    from denota.run.column import NameColumn, match_table
    from denota.run.runner import Runner

    check_outputs([out], [table, corrections, *lists_among(kbs)])
    format_name = format_of(out, RECORD_FORMATS) if out else "csv"
    wanted = Wanted(types_named(types), runners_up, min_confidence, cluster)
    names = NameColumn(table, column, context or [])
    name_unread_sheets(corrections)
    linker = Linker(kbs, lang=lang or None, corrections=corrections)
    counts = match_table(names, linker, wanted, out, format_name, complain, Runner(jobs, scheduler))
    complain(f"Matched {counts.matched:,} of {counts.rows:,} rows against {linker.stack}.")
    if counts.faulty:
        raise typer.Exit(1)
