"""Tell what the paths given to a build are."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from denota.build.sources import crosswikis, dbpedia, wikidata
from denota.build.sources.chunks import read_chunks, read_start
from denota.build.sources.entity_columns import ChosenColumns
from denota.build.sources.entity_file import EntityFile
from denota.build.sources.gazetteer.aliases import names_for_wikipedia
from denota.build.sources.gazetteer.geonames import geonames_source, table_kind
from denota.build.sources.records import Item, Source, SourceBatch, batched
from denota.build.sources.several_lists import list_sources
from denota.build.sources.tac import subset_source, tac_source
from denota.build.sources.wikipedia.dump import dump_source, read_site
from denota.build.sources.wikipedia.folders import DUMP_NAME, INDEX, RUN_NAME, dumps_in, tables_for, tables_in
from denota.build.sources.wikipedia.index import INDEX_LINE, index_source
from denota.build.sources.wikipedia.sql import declared_table, sql_source
from denota.errors import DenotaError
from denota.formats.read.containers.opening import content_suffix
from denota.kb.additions import ENTITY_SUFFIXES, TEI_SUFFIXES

_GIVEN_BY = {"page_props": "Wikidata ids", "geo_tags": "many positions"}
_TEI = re.compile(r"<(?:\w+:)?(?:TEI|teiCorpus|list(?:Person|Place|Org))\b")
_SIDE_READERS: dict[str, Callable[[bytes, str], Iterable[Item]]] = {
    "wikidata": wikidata.read_items,
    "dbpedia": dbpedia.read_types,
    "crosswikis": crosswikis.read_anchors,
}


def find_sources(
    paths: Sequence[Path],
    lang: str | None,
    threads: int = 1,
    subset: Path | None = None,
    columns: ChosenColumns | None = None,
) -> list[Source]:
    found: dict[str, list[Path]] = defaultdict(list)
    for file in {file.resolve(): file for path in paths for file in _files(path)}.values():
        found[_kind(file)].append(file)
    dumps, sql, indexes = (found.pop(kind, []) for kind in ("dump", "sql", INDEX))
    sources = _wiki_sources(dumps, sql, indexes, lang, threads)
    wiki_lang = sources[0].lang if sources else None
    sources += list_sources([EntityFile(file, columns) for file in found.pop("entities", ())])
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


def _wiki_sources(
    dumps: list[Path], sql: list[Path], indexes: list[Path], lang: str | None, threads: int
) -> list[Source]:
    _check_one_wiki(dumps, sql + indexes)
    sources = [dump_source(file, lang, threads) for file in dumps]
    tables = {file: declared_table(file)[0] for file in sql}
    # One list of pages and one of redirects are enough, and the last that was named counts.
    last = {table: file for file, table in tables.items()}
    indexes = [] if "page" in last else indexes
    if "redirect" not in last and (listing := last.get("page") or next(iter(indexes), None)):
        raise DenotaError(
            f"{listing} does not say where its redirects lead. Give the wiki's redirect.sql.gz too, or leave it out."
        )
    if dumps and RUN_NAME.match(dumps[0].name):
        sources[0] = replace(sources[0], warning=_what_is_missing(last))
    sources += [
        sql_source(file) for file, table in tables.items() if table in _GIVEN_BY or file == last[table]
    ]
    if indexes:
        site = read_site(dumps[0], lang)
        sources += [index_source(file, site, threads) for file in indexes]
    return sources


def _check_one_wiki(dumps: list[Path], tables: list[Path]) -> None:
    if tables and not dumps:
        raise DenotaError(f"{tables[0]} describes a wiki's pages, so give at least one part of its dump too.")
    wikis = {run[1] for dump in dumps if (run := RUN_NAME.match(dump.name))}
    for table in tables:
        if wikis and (run := RUN_NAME.match(table.name)) and run[1] not in wikis:
            raise DenotaError(f"{table} is a table of {run[1]}, and the dump is of {min(wikis)}.")


def _what_is_missing(tables: Container[str]) -> str | None:
    if not (missing := {table: gives for table, gives in _GIVEN_BY.items() if table not in tables}):
        return None
    return (
        f"Warning: found no {' or '.join(missing)} table, so the KB will lack {' and '.join(missing.values())}. "
        f"Put the wiki's {' and '.join(f'{table}.sql.gz' for table in missing)} beside the dump, or among the sources."
    )


def is_entity_file(path: Path) -> bool:
    return content_suffix(path) in ENTITY_SUFFIXES and _kind(path) == "entities"


def _kind(path: Path) -> str:
    if kind := table_kind(path):
        return kind
    start = read_start(path).decode("utf-8", "replace")
    signs = {
        "dump": re.match(r"\W*(?:\?xml[^>]*>\s*<)?mediawiki", start),
        "tac": re.match(r"\W*(?:\?xml[^>]*>\s*<)?knowledge_base", start),
        "sql": re.search(r"^CREATE TABLE `", start, re.M),
        INDEX: len(INDEX_LINE.findall(start)) > start.count("\n") / 2,
        "wikidata": re.match(
            r'\s*\[\s*\{"(?:type|pageid|id)": ?(?:"item"|"property"|\d|"Q\d+", ?"(?:type|labels))', start
        ),
        "dbpedia": dbpedia.TRIPLE.search(start),
        "crosswikis": len(crosswikis.ENTRY.findall(start)) > start.count("\n") / 2
        or re.search(r"\t0\.\d+ \S+ W:\d+/", start),
        "entities": _TEI.search(start)
        if content_suffix(path) in TEI_SUFFIXES
        else content_suffix(path) in ENTITY_SUFFIXES,
    }
    if kind := next((kind for kind, sign in signs.items() if sign), None):
        return kind
    raise DenotaError(f"{path} is not a source that Denota knows. See `denota build --help` for those.")


def _side_source(path: Path, kind: str, lang: str | None, threads: int) -> Source:
    if lang is None:
        raise DenotaError(f"{path} describes Wikipedia's articles, so give a dump beside it.")
    if (own_lang := _side_language(path, kind)) not in (None, lang):
        raise DenotaError(f"{path} is about the {own_lang} Wikipedia, and the dump is of the {lang} one.")

    def batches() -> Iterator[SourceBatch]:
        for chunk, progress in read_chunks(path, threads=threads):
            yield SourceBatch(partial(_SIDE_READERS[kind], chunk, lang), progress)

    return Source(path.name, batches, [path])


def _side_language(path: Path, kind: str) -> str | None:
    """None for Wikidata, which serves them all."""
    if kind == "dbpedia" and (triple := dbpedia.TRIPLE.search(read_start(path).decode("utf-8", "replace"))):
        return triple[1] or "en"
    return "en" if kind == "crosswikis" else None


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise DenotaError(f"There is no file or folder {path}.")
    if not path.is_dir():
        return [path, *(tables_for(path, any_name=False) if DUMP_NAME.fullmatch(path.name) else ())]
    if dumps := dumps_in(path):
        return dumps + tables_for(dumps[0], any_name=True)
    places = [file for file in sorted(path.iterdir()) if file.is_file() and table_kind(file)]
    if tables := tables_in(path) + places:
        return tables
    raise DenotaError(
        f"{path} holds no dump: no file is named like pages-articles.xml.bz2 or page_props.sql.gz, or is a GeoNames table."
    )
