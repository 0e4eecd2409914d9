"""Tell what the paths given to a build are."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from denota.errors import DenotaError
from denota.read.decoding import content_suffix
from denota.sources import crosswikis, dbpedia, wikidata
from denota.sources.chunks import read_chunks, read_start
from denota.sources.entity_file import JSON_SUFFIXES, entity_source
from denota.sources.gazetteer.aliases import names_for_wikipedia
from denota.sources.gazetteer.geonames import geonames_source, table_kind
from denota.sources.records import Batch, Item, Source, batched
from denota.sources.tac import subset_source, tac_source
from denota.sources.wikipedia.dump import dump_source
from denota.sources.wikipedia.sql import TABLES, sql_source

_DUMP_NAME = re.compile(
    r"(?!.*-(?:index|rss))(?!.*(?:stub|abstract|logging))(.*)\.xml(-p\w+(-\w+)?)?(\.bz2|\.gz)?"
)
_RUN_NAME = re.compile(r"[a-z_]+wiki-(?:\d{8}|latest|\d{4}-\d\d-\d\d)")
_PART = re.compile(r"-p\d+p\d+|\d\.xml")
_ENTITY_SUFFIXES = (".csv", ".tsv", ".txt", *JSON_SUFFIXES)
_SIDE_READERS: dict[str, Callable[[bytes, str], Iterable[Item]]] = {
    "wikidata": wikidata.read_items,
    "dbpedia": dbpedia.read_types,
    "crosswikis": crosswikis.read_anchors,
}


def find_sources(
    paths: Sequence[Path], lang: str | None, threads: int = 1, subset: Path | None = None
) -> list[Source]:
    found: dict[str, list[Path]] = defaultdict(list)
    for file in {file.resolve(): file for path in paths for file in _files(path)}.values():
        found[_kind(file)].append(file)
    sources = [dump_source(file, lang, threads) for file in found.pop("dump", ())]
    wiki_lang = sources[0].lang if sources else None
    sources += [sql_source(file) for file in found.pop("sql", ())]
    sources += [entity_source(file) for file in found.pop("entities", ())]
    if "tac" in found:
        sources.append(tac_source(found.pop("tac")))
    for kind in _SIDE_READERS:
        sources += [_side_source(file, kind, wiki_lang, threads) for file in found.pop(kind, ())]
    if found:
        sources.append(geonames_source(found))
    if subset:
        files = _files(subset)
        if {_kind(file) for file in files} != {"tac"}:
            raise DenotaError(f"--subset takes the TAC KB's XML files, and {subset} is something else.")
        sources.append(subset_source(files))
    if wiki_lang:
        sources.append(
            Source("demonyms and abbreviations", lambda: batched(names_for_wikipedia(wiki_lang), 1))
        )
    return sources


def _kind(path: Path) -> str:
    if kind := table_kind(path):
        return kind
    start = read_start(path).decode("utf-8", "replace")
    signs = {
        "dump": re.match(r"\W*(?:\?xml[^>]*>\s*<)?mediawiki", start),
        "tac": re.match(r"\W*(?:\?xml[^>]*>\s*<)?knowledge_base", start),
        "sql": re.search(r"^CREATE TABLE `", start, re.M),
        "wikidata": re.match(
            r'\s*\[\s*\{"(?:type|pageid|id)": ?(?:"item"|"property"|\d|"Q\d+", ?"(?:type|labels))', start
        ),
        "dbpedia": dbpedia.TRIPLE.search(start),
        "crosswikis": len(crosswikis.ENTRY.findall(start)) > start.count("\n") / 2
        or re.search(r"\t0\.\d+ \S+ W:\d+/", start),
        "entities": content_suffix(path) in (*_ENTITY_SUFFIXES, ".xlsx", ".xls", ".ods"),
    }
    if kind := next((kind for kind, sign in signs.items() if sign), None):
        return kind
    raise DenotaError(f"{path} is not a source that Denota knows. See `denota build --help` for those.")


def _side_source(path: Path, kind: str, lang: str | None, threads: int) -> Source:
    if lang is None:
        raise DenotaError(f"{path} describes Wikipedia's articles, so give a dump beside it.")
    triple = dbpedia.TRIPLE.search(read_start(path).decode("utf-8", "replace"))
    own_lang = "en" if kind == "crosswikis" else triple[1] or "en" if triple else lang
    if own_lang != lang:
        raise DenotaError(f"{path} is about the {own_lang} Wikipedia, and the dump is of the {lang} one.")

    def batches() -> Iterator[Batch]:
        for chunk, progress in read_chunks(path, threads=threads):
            yield Batch(partial(_SIDE_READERS[kind], chunk, lang), progress)

    return Source(path.name, batches, [path])


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise DenotaError(f"There is no file or folder {path}.")
    return _run_files(path) if path.is_dir() else [path, *_side_files(path)]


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
