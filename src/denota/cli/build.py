"""`denota build`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from denota.cli.common import ColumnsOption, Lang, Scheduler, counted
from denota.errors import UsageError

Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one for each core.")]
Memory = Annotated[str, typer.Option(help="For all the build's processes together.")]
Mirror = Annotated[str | None, typer.Option(metavar="URL", help="Download from here instead of Wikimedia.")]
Contact = Annotated[
    str | None, typer.Option(envvar="DENOTA_CONTACT", help="Your email, which Wikimedia asks for.")
]


def build(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...")],
    out: Annotated[Path, typer.Option("-o", "--output", metavar="KB", help="The KB's folder.")],
    lang: Lang = None,
    columns: ColumnsOption = None,
    jobs: Jobs = None,
    memory: Memory = "4GB",
    scheduler: Scheduler = None,
    types: Annotated[
        str | None, typer.Option(metavar="PER,ORG,LOC", help="Answer only with entities of these types.")
    ] = None,
    subset: Annotated[
        Path | None, typer.Option(help="Answer only with the entities of this TAC KB, by its ids.")
    ] = None,
    presets: Annotated[
        list[str] | None,
        typer.Option("--preset", metavar="santos|websail", help="Also build the indexes that it needs."),
    ] = None,
    parts: Annotated[int | None, typer.Option(min=1, help="Download only the first parts of a dump.")] = None,
    mirror: Mirror = None,
    contact: Contact = None,
    downloads: Annotated[
        Path | None, typer.Option(help="Where dumps are kept. Default: the user's cache.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Rebuild a KB even if that drops a source it was built from.")
    ] = False,
) -> None:
    """Build a KB.

    A SOURCE is a wiki to download (enwiki, ptwiki, eswiki), a MediaWiki XML dump or the folder of a dump run,
    a list of entities (.csv, .xlsx, .ods, .jsonl), GeoNames' files, or the TAC KB. Beside a dump it may also be
    Wikidata's JSON, DBpedia's instance types or the Crosswikis dictionary.
    """
    from denota.build import builder
    from denota.build.install.dumps import download_for_build, kept_dumps
    from denota.build.lineage import check_nothing_dropped, describe_download
    from denota.build.options import BuildOptions, parse_memory
    from denota.build.publish import check_destination
    from denota.build.sources.discover import find_sources
    from denota.build.sources.entity_columns import ChosenColumns
    from denota.build.sources.wikipedia.runs import WIKI_NAME
    from denota.build.sources.wikipedia.web import Server
    from denota.kb.schema import TYPES
    from denota.pipeline.presets import indexes_for, preset
    from denota.support.progress import shown
    from denota.support.workers import cores
    from denota.text.languages import language_code

    options = BuildOptions(
        lang=language_code(lang) if lang is not None else None,
        jobs=jobs or cores(),
        scheduler=scheduler,
        memory=parse_memory(memory),
        types=frozenset((types or "").upper().replace(",", " ").split()),
        indexes=frozenset(index for name in presets or () for index in indexes_for(preset(name))),
        replace=replace,
    )
    if not options.types <= set(TYPES):
        raise UsageError(f"--types takes some of {','.join(TYPES)}.")
    chosen_columns = ChosenColumns.parse(columns)
    check_destination(out)
    # The KB's own folder may be named after its wiki.
    wikis = {
        name: WIKI_NAME.fullmatch(name)
        for name in sources
        if not Path(name).exists() or Path(name).resolve() == out.resolve()
    }
    if parts and not any(wikis.values()):
        raise UsageError("--parts is for a wiki to download. Of files on disk, name just those to use.")
    if all(map(wikis.get, sources)) and not replace:  # before hours of downloading
        check_nothing_dropped(out, (source for name in sources for source in describe_download(name)))
    with shown() as progress:
        paths = []
        for name in sources:
            if wiki := wikis.get(name):
                language_code(lang or wiki[1].replace("simple", "en"))
                paths += download_for_build(
                    Server(mirror, contact, progress),
                    name,
                    parts,
                    downloads or kept_dumps(),
                    out,
                    progress,
                )
            else:
                paths.append(Path(name))
        counts = builder.build(
            find_sources(paths, options.lang, options.map_jobs, subset, chosen_columns),
            out,
            options,
            progress,
        ).counts
    print(
        f"Built {out}: {counted(counts['entities'], 'entity')}, {counts['outside']:,} outside entities, "
        f"{counts['names']:,} names, {counts['links']:,} links.",
        file=sys.stderr,
    )


def migrate(kb: Annotated[str, typer.Argument(metavar="KB")]) -> None:
    """Convert a KB of an earlier format in place, and free the space of its old tables.

    It opens without this, through a converted copy. Afterwards, earlier versions of Denota cannot read it.
    """
    from denota.build import migrate as conversion
    from denota.kb.catalog.naming import Address
    from denota.kb.folder import FORMAT

    print(
        f"{kb} is {'now' if conversion.migrate(Address.existing(kb).folder) else 'already'} in format {FORMAT}."
    )
