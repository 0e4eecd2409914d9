"""Tell what the paths given to a build are."""

import re
from collections.abc import Sequence
from pathlib import Path

from denota.errors import DenotaError
from denota.sources.chunks import read_start
from denota.sources.gazetteer.geonames import geonames_source, table_kind
from denota.sources.gazetteer.names import names_for_wikipedia
from denota.sources.records import Source, batched
from denota.sources.wikipedia.dump import dump_source
from denota.sources.wikipedia.sql import TABLES, sql_source

_DUMP_NAME = re.compile(
    r"(?!.*-(?:index|rss))(?!.*(?:stub|abstract|logging))(.*)\.xml(-p\w+(-\w+)?)?(\.bz2|\.gz)?"
)
_RUN_NAME = re.compile(r"[a-z_]+wiki-(?:\d{8}|latest|\d{4}-\d\d-\d\d)")
_PART = re.compile(r"-p\d+p\d+|\d\.xml")


def find_sources(paths: Sequence[Path], lang: str | None, threads: int = 1) -> list[Source]:
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise DenotaError(f"There is no file or folder {path}.")
        files += _run_files(path) if path.is_dir() else [path, *_side_files(path)]
    sources = []
    geonames: dict[str, list[Path]] = {}
    for file in {file.resolve(): file for file in files}.values():
        if kind := table_kind(file):
            geonames.setdefault(kind, []).append(file)
        else:
            sources.append(_source(file, lang, threads))
    if geonames:
        sources.append(geonames_source(geonames))
    if wiki_lang := next((source.lang for source in sources if source.url_prefix), None):
        sources.append(
            Source("demonyms and abbreviations", lambda: batched(names_for_wikipedia(wiki_lang), 1))
        )
    return sources


def _source(path: Path, lang: str | None, threads: int) -> Source:
    start = read_start(path)
    if b"<mediawiki" in start[:1000]:
        return dump_source(path, lang, threads)
    if b"CREATE TABLE" in start:
        return sql_source(path)
    raise DenotaError(f"{path} is not a source that Denota knows. See `denota build --help` for those.")


def _run_files(folder: Path) -> list[Path]:
    dumps = sorted((path for path in folder.iterdir() if _DUMP_NAME.fullmatch(path.name)), key=_natural_order)
    if not dumps:
        if tables := [path for path in sorted(folder.iterdir()) if path.is_file() and table_kind(path)]:
            return tables
        raise DenotaError(
            f"{folder} holds no dump: no file is named like pages-articles.xml.bz2, or is a GeoNames table."
        )
    runs = sorted({run[0] for path in dumps if (run := _RUN_NAME.match(path.name))})
    if len(runs) > 1:
        raise DenotaError(f"{folder} holds several dump runs ({', '.join(runs)}). Name the files of one.")
    if runs:
        # A run offers the same pages several times over: multistream or not, whole or in parts.
        dumps = [path for path in dumps if "multistream" in path.name] or dumps
        dumps = [path for path in dumps if not _PART.search(path.name)] or dumps
    return dumps + [side for table in TABLES for side in sorted(folder.glob(f"{''.join(runs)}*{table}.sql*"))]


def _side_files(dump: Path) -> list[Path]:
    """Page ids only mean something within a run, so a side file must carry the dump's own run name."""
    run = _RUN_NAME.match(dump.name)
    if not run or not _DUMP_NAME.fullmatch(dump.name):
        return []
    return [side for table in TABLES for side in sorted(dump.parent.glob(f"{run[0]}-{table}.sql*"))]


def _natural_order(path: Path) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]
