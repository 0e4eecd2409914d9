"""`denota build`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from denota.cli.common import Lang


def build(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE...",
            help="A MediaWiki XML dump, its parts, the folder of a dump run, or GeoNames files.",
        ),
    ],
    out: Annotated[Path, typer.Option("-o", "--output", metavar="KB", help="The KB's folder.")],
    lang: Lang = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Worker processes. Default: one for each core.")
    ] = None,
    presets: Annotated[
        list[str] | None,
        typer.Option(
            "--preset", metavar="santos|websail", help="Also build the indexes that this preset needs."
        ),
    ] = None,
) -> None:
    """Build a KB."""
    from denota.build import builder
    from denota.build.options import BuildOptions
    from denota.link.presets import indexes_for, preset
    from denota.parallel import cores
    from denota.progress import shown
    from denota.sources.discover import find_sources
    from denota.text.language import language_code

    options = BuildOptions(
        lang=language_code(lang) if lang is not None else None,
        jobs=jobs or cores(),
        indexes=frozenset(index for name in presets or () for index in indexes_for(preset(name))),
    )
    with shown() as progress:
        counts = builder.build(
            find_sources(sources, options.lang, options.jobs), out, options, progress
        ).counts
    print(
        f"Built {out}: {counts['entities']:,} entities, {counts['outside']:,} outside entities, "
        f"{counts['names']:,} names, {counts['links']:,} links.",
        file=sys.stderr,
    )
