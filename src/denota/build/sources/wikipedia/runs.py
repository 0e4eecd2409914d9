"""Find a wiki's newest complete dumps, in the legacy layout and among the Content File Exports."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from denota.build.sources.wikipedia.download import RemoteFile
from denota.build.sources.wikipedia.web import Missing, Refused, Server
from denota.errors import DenotaError

WIKI_NAME = re.compile(r"([a-z]{2,12})wiki")
_EXPORTS = "other/mediawiki_content_current"
_MULTISTREAM, _RECOMBINED = "articlesmultistreamdump", "articlesmultistreamdumprecombine"
_ARTICLE_JOBS = (_MULTISTREAM, "articlesdump")
_FACT_JOBS = ("pagepropstable", "geotagstable")
_REDIRECT_JOB, _PAGE_JOB = "redirecttable", "pagetable"
# The page table has every namespace, so on a large wiki it is many times the size of the index.
_LARGEST_PAGE_TABLE = 350 * 10**6
# Names come from the server and become paths here.
_SAFE_NAME = re.compile(r"\w[\w.-]*")
_FIRST_PAGE = re.compile(r"-p(\d+)p\d+")


@dataclass(frozen=True)
class Run:
    date: str
    parts: list[RemoteFile]  # by page id
    facts: list[RemoteFile] = field(default_factory=list)  # page_props and geo_tags
    listing: list[RemoteFile] = field(default_factory=list)  # of all pages, and the redirect table


@dataclass(frozen=True)
class _Job:
    is_over: bool = True
    files: list[RemoteFile] = field(default_factory=list)
    index: list[RemoteFile] = field(default_factory=list)


def newest_runs(server: Server, wiki: str, *, with_listing: bool) -> list[Run]:
    """Each form of the newest legacy dump, and the newest export. The newer comes first."""
    runs: list[Run] = []
    facts: list[RemoteFile] = []
    listing: list[RemoteFile] = []
    for date, jobs in _legacy_runs(server, wiki):
        own_listing = _listing(jobs) if with_listing else []
        if own_listing is None or not all(jobs[name].is_over for name in _FACT_JOBS):
            continue
        own_facts = [file for name in _FACT_JOBS for file in jobs[name].files]
        facts, listing = facts or own_facts, listing or own_listing
        forms = (jobs[name].files for name in _ARTICLE_JOBS)
        if runs := [Run(date, parts, own_facts, own_listing) for parts in forms if parts]:
            break
    if export := _newest_export(server, wiki):
        # Page ids hold from run to run, so an export, which has no tables, takes the newest there are.
        runs.append(replace(export, facts=facts, listing=listing))
    if not runs:
        raise DenotaError(f"{server.base} has no complete dump of {wiki}. Try another --mirror.")
    return sorted(runs, key=lambda run: run.date, reverse=True)


def _listing(jobs: dict[str, _Job]) -> list[RemoteFile] | None:
    """None while the run is still making it."""
    pages, redirects = jobs[_PAGE_JOB], jobs[_REDIRECT_JOB]
    if not (pages.is_over and redirects.is_over):
        return None
    if not redirects.files:
        return []  # Without them, a list of pages is of no use.
    size = sum(file.size for file in pages.files)
    if size >= _LARGEST_PAGE_TABLE and not jobs[_MULTISTREAM].is_over:
        return None
    index = jobs[_RECOMBINED].index or jobs[_MULTISTREAM].index
    return [*redirects.files, *(pages.files if 0 < size < _LARGEST_PAGE_TABLE or not index else index)]


def _dated_folders(server: Server, usual: str, others: Iterable[str], shape: str) -> list[str]:
    """Of the first place that has any, the newest first."""

    def listed(folder: str) -> list[str]:
        dates = re.findall(rf"""href=["'](?:[^"']*/)?({shape})/?["']""", server.text(f"{folder}/"))
        return [f"{folder}/{date}" for date in sorted(set(dates), reverse=True)]

    with suppress(Missing):
        if found := listed(usual):
            return found
    for other in others:
        with suppress(Missing, Refused):  # It is only a guess, and some servers refuse what they lack.
            if found := listed(other):
                return found
    return []


def _legacy_runs(server: Server, wiki: str) -> Iterator[tuple[str, dict[str, _Job]]]:
    """Some mirrors keep these in `dumps/`, beside `other/`."""
    wanted = (*_ARTICLE_JOBS, _RECOMBINED, *_FACT_JOBS, _REDIRECT_JOB, _PAGE_JOB)
    for folder in _dated_folders(server, f"{server.base}/{wiki}", [f"{server.base}/dumps/{wiki}"], r"\d{8}"):
        try:
            status = json.loads(server.text(f"{folder}/dumpstatus.json"))["jobs"]
            jobs = {name: _job(status[name], folder) if name in status else _Job() for name in wanted}
        except (Missing, ValueError, KeyError, TypeError, AttributeError):  # a run that has only just begun
            continue
        yield folder.rpartition("/")[2], jobs


def _job(job: dict[str, Any], folder: str) -> _Job:
    if job.get("status") != "done":
        return _Job(is_over=job.get("status") == "skipped")
    files = _by_page_id(
        RemoteFile(
            f"{folder}/{name}",
            name,
            int(about.get("size") or 0),
            next(((kind, str(about[kind])) for kind in ("sha1", "md5") if about.get(kind)), None),
        )
        for name, about in (job.get("files") or {}).items()
        if _SAFE_NAME.fullmatch(name)
    )
    return _Job(
        files=[file for file in files if "-index" not in file.name],
        index=[file for file in files if "-index" in file.name],
    )


def _by_page_id(files: Iterable[RemoteFile]) -> list[RemoteFile]:
    return sorted(files, key=lambda file: int(found[1]) if (found := _FIRST_PAGE.search(file.name)) else 0)


def _newest_export(server: Server, wiki: str) -> Run | None:
    parent, _, last = server.base.rpartition("/")
    beside = [f"{parent}/{_EXPORTS}/{wiki}"] if last == "dumps" and not parent.endswith("/") else []
    for dated in _dated_folders(server, f"{server.base}/{_EXPORTS}/{wiki}", beside, r"\d{4}-\d\d-\d\d"):
        folder = f"{dated}/xml/bzip2"
        try:
            # This file appears only when the export is complete.
            listed = re.findall(
                r"^([0-9a-f]{64}) +\*?(?:\./)?(\w[\w.-]*\.xml\.bz2)\s*$",
                server.text(f"{folder}/SHA256SUMS"),
                re.M,
            )
        except Missing:
            continue
        if listed:
            parts = (RemoteFile(f"{folder}/{name}", name, 0, ("sha256", digest)) for digest, name in listed)
            return Run(dated.rpartition("/")[2].replace("-", ""), _by_page_id(parts))
    return None
