"""Which files of a folder are a wiki's dump, and which tables go with it."""

import re
from collections.abc import Iterable
from pathlib import Path

from denota.build.sources.wikipedia.sql import TABLES
from denota.errors import DenotaError

DUMP_NAME = re.compile(
    r"(?!.*-(?:index|rss))(?!.*(?:stub|abstract|logging))(.*)\.xml(-p\w+(-\w+)?)?(\.bz2|\.gz)?"
)
RUN_NAME = re.compile(r"([a-z_]+wiki)-(\d{8}|latest|\d{4}-\d\d-\d\d)")
INDEX = "index"
_PART = re.compile(r"-p\d+p\d+|\d\.xml")
_TABLE_NAME = re.compile(
    rf"(?:.*-)?(?:({'|'.join(TABLES)})\.sql|multistream-index\d*\.txt(?:-p\d+p\d+)?)(?:\.gz|\.bz2)?"
)
_EXPORTS = "mediawiki_content_current"


def dumps_in(folder: Path) -> list[Path]:
    dumps = sorted((path for path in folder.iterdir() if DUMP_NAME.fullmatch(path.name)), key=_natural_order)
    runs = sorted({run[0] for path in dumps if (run := RUN_NAME.match(path.name))})
    if len(runs) > 1:
        raise DenotaError(f"{folder} holds several dump runs ({', '.join(runs)}). Name the files of one.")
    if not runs:
        return dumps
    # A run offers the same pages several times over: multistream or not, whole or in parts.
    return _whole([path for path in dumps if "multistream" in path.name] or dumps)


def tables_in(folder: Path) -> list[Path]:
    """Of a folder that has no dump."""
    return [path for files in _by_table(folder.iterdir(), None).values() for path in files]


def tables_for(dump: Path, *, any_name: bool) -> list[Path]:
    """Page ids hold from run to run, so an export, which has no tables, takes its wiki's from another run."""
    run = RUN_NAME.match(dump.name)
    if run:
        beside = [path for folder in _run_folders(dump, run[1]) for path in folder.glob(f"{run[1]}-*")]
    else:
        beside = list(dump.parent.iterdir()) if any_name else []
    tables = _by_table(beside, run[2] if run else None)
    # Without the redirects, a list of pages is of no use.
    useless = () if "redirect" in tables else ("page", INDEX)
    return [path for table, files in tables.items() if table not in useless for path in files]


def _run_folders(dump: Path, wiki: str) -> list[Path]:
    """Its own, and in a copy of Wikimedia's server those of the legacy runs."""
    roots = [folder.parent.parent for folder in dump.absolute().parents if folder.name == _EXPORTS]
    patterns = f"{wiki}/*/", f"dumps/{wiki}/*/"
    return [dump.parent, *(run for root in roots for pattern in patterns for run in root.glob(pattern))]


def _by_table(paths: Iterable[Path], date: str | None) -> dict[str, list[Path]]:
    """The files of each table, from the run of this date or else the newest."""
    found: dict[str, dict[str, list[Path]]] = {}
    for path in sorted(paths, key=_natural_order):
        if table := _TABLE_NAME.fullmatch(path.name):
            run = RUN_NAME.match(path.name)
            found.setdefault(table[1] or INDEX, {}).setdefault(run[2] if run else "", []).append(path)
    return {table: _whole(runs.get(date or "") or runs[max(runs)]) for table, runs in found.items()}


def _whole(files: list[Path]) -> list[Path]:
    return [path for path in files if not _PART.search(path.name)] or files


def _natural_order(path: Path) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]
