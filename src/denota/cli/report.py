"""`denota report`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from denota.cli.common import Collection, complain
from denota.cli.link import Output
from denota.errors import UsageError

Subject = StrEnum("Subject", "entities pairs places mentions documents list countries")
Period = StrEnum("Period", "day month year")
_FORMATS = (
    "Any that `link` writes, or graphml. Default: by the output's suffix. html is a page for an editor."
)


def report(
    collection: Collection,
    of: Annotated[Subject | None, typer.Option(case_sensitive=False, help="Default: entities.")] = None,
    by: Annotated[Period | None, typer.Option(case_sensitive=False, help="Count for each period.")] = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="PER|ORG|LOC|MISC", help="Only entities of this type."),
    ] = None,
    kinds: Annotated[
        list[str] | None,
        typer.Option("--kind", metavar="KIND", help="Only this kind, such as politician or company."),
    ] = None,
    countries: Annotated[
        list[str] | None,
        typer.Option("--country", metavar="CODE", help="Only places in this country, as in PT."),
    ] = None,
    cells: Annotated[
        list[str] | None,
        typer.Option(
            "--where", metavar="HEADER=VALUE", help="Only entries that have this in a column of their list."
        ),
    ] = None,
    entities: Annotated[
        list[str] | None, typer.Option("--entity", metavar="ID|NAME", help="Only this entity, or its pairs.")
    ] = None,
    together_with: Annotated[
        list[str] | None, typer.Option("--with", metavar="ID|NAME", help="Only documents that name this one.")
    ] = None,
    since: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="As in 2024-03-31, or 2024.")
    ] = None,
    until: Annotated[str | None, typer.Option("--to", metavar="DATE", help="The last to include.")] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Leave out less certain mentions.")
    ] = 0.0,
    with_repeats: Annotated[
        bool, typer.Option("--with-repeats", help="Count a passage in every document that has it.")
    ] = False,
    min_documents: Annotated[int, typer.Option(min=0, help="Leave out rarer entities and pairs.")] = 0,
    top: Annotated[int | None, typer.Option(min=1, help="Only this many rows, or so many a period.")] = None,
    out: Output = None,
    format_name: Annotated[str | None, typer.Option("--format", help=_FORMATS)] = None,
) -> None:
    """Count who and what is in a collection."""
    from denota.collection.database import opened, own_files, reading
    from denota.collection.linking import screening_caveat
    from denota.collection.report.selection import Filters, Selection
    from denota.collection.report.writing import REPORT_FORMATS, Report
    from denota.formats.write.files import check_outputs
    from denota.formats.write.formats import format_of
    from denota.resolve.match.answers import types_named

    check_outputs([out], own_files(collection))
    if format_name and format_name.lower() not in REPORT_FORMATS:
        raise UsageError(f"There is no format {format_name!r}. Use one of {', '.join(REPORT_FORMATS)}.")
    if not format_name and out:
        format_name = format_of(out, REPORT_FORMATS, ", or choose with --format")
    usual = "text" if sys.stdout.isatty() else "jsonl" if of == "documents" else "csv"
    format_name = (format_name or usual).lower()
    # Neither Python's slices nor SQLite take a larger number.
    top, min_documents = top and min(top, sys.maxsize), min(min_documents, sys.maxsize)
    wanted = Report(of or Report.subject_for(format_name), format_name, out, by, top, min_documents)
    filters = Filters(
        types=sorted(types_named(types)),
        entities=entities or (),
        together_with=together_with or (),
        since=since,
        until=until,
        min_confidence=min_confidence,
        kinds=_each(kinds),
        countries=_each(countries),
        cells=cells or (),
        with_repeats=with_repeats or (of == "mentions" and not by),  # which are listed, and not counted
    )
    with opened(collection) as database, reading(database):
        wanted.write(Selection(database, filters), collection.stem, complain)
        if of == "list" and (caveat := screening_caveat(database, collection)):
            complain(caveat)


def _each(options: list[str] | None) -> list[str]:
    return [each.strip() for option in options or () for each in option.split(",")]
