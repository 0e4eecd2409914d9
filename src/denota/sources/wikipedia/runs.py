"""Find a wiki's newest complete dump, in the legacy layout or among the Content File Exports."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from denota.errors import DenotaError
from denota.sources.wikipedia.web import Missing, Server

_EXPORTS = "other/mediawiki_content_current"
_ARTICLE_JOBS = ("articlesmultistreamdump", "articlesdump")
_SIDE_JOBS = ("pagepropstable", "geotagstable")
# Names come from the server and become paths here.
_SAFE_NAME = re.compile(r"\w[\w.-]*")
_FIRST_PAGE = re.compile(r"-p(\d+)p\d+")


@dataclass(frozen=True)
class RemoteFile:
    path: str
    size: int = 0
    checksum: tuple[str, str] | None = None  # the algorithm and the digest

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class Run:
    date: str
    parts: list[RemoteFile]
    sides: list[RemoteFile]


def newest_run(server: Server, wiki: str, parts: int | None) -> Run:
    legacy, export = None, _newest_export(server, wiki)
    sides: list[RemoteFile] = []
    for date, jobs in _legacy_runs(server, wiki):
        if all(_is_done(jobs[job]) for job in _SIDE_JOBS if job in jobs):
            own = [file for job in _SIDE_JOBS for file in _files(jobs.get(job, {}), f"{wiki}/{date}")]
            # Page ids hold from run to run, so an export, which has no tables, takes the newest there are.
            sides = sides or own
            found = (_files(jobs.get(job, {}), f"{wiki}/{date}") for job in _ARTICLE_JOBS)
            if articles := next(filter(None, found), None):
                legacy = Run(date, articles, own)
            if legacy or (export and sides and date < export.date):
                break
    run = replace(export, sides=sides) if export and (not legacy or export.date > legacy.date) else legacy
    if run is None:
        raise DenotaError(f"{server.base} has no complete dump of {wiki}.")
    chosen = sorted(run.parts, key=_first_page)[:parts]
    sized = (
        [replace(file, size=file.size or server.size(file.path)) for file in files]
        for files in (chosen, run.sides)
    )
    return Run(run.date, *sized)


def _first_page(file: RemoteFile) -> int:
    found = _FIRST_PAGE.search(file.name)
    return int(found[1]) if found else 0


def _dates(server: Server, folder: str, shape: str) -> list[str]:
    try:
        return sorted(
            set(re.findall(rf"""href=["'](?:[^"']*/)?({shape})/?["']""", server.text(f"{folder}/"))),
            reverse=True,
        )
    except Missing:
        return []


def _legacy_runs(server: Server, wiki: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for date in _dates(server, wiki, r"\d{8}"):
        try:
            jobs = dict(json.loads(server.text(f"{wiki}/{date}/dumpstatus.json"))["jobs"])
        except (Missing, ValueError, KeyError, TypeError):  # a run that has only just begun
            continue
        yield date, jobs


def _is_done(job: dict[str, Any]) -> bool:
    return job.get("status") in ("done", "skipped")


def _files(job: dict[str, Any], folder: str) -> list[RemoteFile]:
    files = job.get("files") or {} if job.get("status") == "done" else {}
    return [
        RemoteFile(
            f"{folder}/{name}",
            int(about.get("size") or 0),
            next(((k, about[k]) for k in ("sha1", "md5") if about.get(k)), None),
        )
        for name, about in files.items()
        if _SAFE_NAME.fullmatch(name) and "-index" not in name
    ]


def _newest_export(server: Server, wiki: str) -> Run | None:
    for date in _dates(server, f"{_EXPORTS}/{wiki}", r"\d{4}-\d\d-\d\d"):
        folder = f"{_EXPORTS}/{wiki}/{date}/xml/bzip2"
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
            return Run(
                date.replace("-", ""),
                [RemoteFile(f"{folder}/{name}", 0, ("sha256", digest)) for digest, name in listed],
                [],
            )
    return None
