"""Download a language's Wikipedia, build it, and install it under the language's code."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from denota.build import builder
from denota.build.install import refresh
from denota.build.install.dumps import room_to_build
from denota.build.install.forecast import Forecast
from denota.build.install.opening import open_in_default
from denota.build.install.receipt import Receipt
from denota.build.install.room import check_room
from denota.build.install.unfinished import Unfinished, download_folder
from denota.build.lineage import describe, dropped
from denota.build.options import BuildOptions
from denota.build.publish import check_destination
from denota.build.sources.discover import find_sources
from denota.build.sources.wikipedia.download import download
from denota.build.sources.wikipedia.selection import DumpFiles, select_parts, select_quick
from denota.build.sources.wikipedia.web import Missing, Server, Unreachable
from denota.errors import DenotaError
from denota.kb.folder import work_folder
from denota.support.homes import installed_folder
from denota.support.progress import Progress


@dataclass(frozen=True)
class Request:
    lang: str
    size: str | None = None  # By default, the one that is installed.
    keep_downloads: bool = False


def get_wikipedia(request: Request, server: Server, options: BuildOptions, progress: Progress) -> bool:
    """False where there was nothing to do."""
    folder, wiki = installed_folder(request.lang), f"{request.lang}wiki"
    check_destination(folder)
    receipt = Receipt.read(folder)
    size = request.size or receipt.size or "quick"
    is_resized = request.size not in (None, receipt.size)
    with download_folder(wiki) as home:
        unfinished = Unfinished(home, [server.base, size])
        resumed = unfinished.selection()
        selection = resumed or _select(server, wiki, size, progress)
        if not (is_resized or options.replace) and refresh.is_newer_than(folder, selection):
            progress.note(f"The {wiki} of {selection.date} on this server is older than yours.")
            if resumed:
                unfinished.remove()
            return False
        is_built = refresh.is_built_from(folder, selection) and refresh.is_sound(folder)
        last_step = progress
        if not is_built:
            refresh.check_wikidata_ids_stay(folder, selection)
            if not options.replace:
                refresh.check_nothing_else_lost(folder, selection, may_shrink=is_resized and size == "quick")
            fetching, building, last_step = _begin(selection, size, unfinished, folder, progress)
            with _doubting_the_run(unfinished):
                paths = download(
                    server, selection.files, unfinished.folder(selection), f"Downloading {wiki}", fetching
                )
                _build(paths, folder, replace(options, lang=request.lang), building)
        replace(receipt, size=size).write(folder)
        open_in_default(folder, last_step)
        if is_built and not resumed:
            return False
        if request.keep_downloads:
            progress.note(f"The downloads are kept in {unfinished.keep(selection)}.")
        shutil.rmtree(work_folder(folder), ignore_errors=True)  # of a build that was killed as it tidied up
        unfinished.remove()
        return True


def _select(server: Server, wiki: str, size: str, progress: Progress) -> DumpFiles:
    progress.update(f"Looking for the newest dump of {wiki}", 0.0)
    return select_quick(server, wiki) if size == "quick" else select_parts(server, wiki, None)


def _begin(
    selection: DumpFiles, size: str, unfinished: Unfinished, folder: Path, progress: Progress
) -> list[Progress]:
    unfinished.borrow_kept(selection)
    forecast = Forecast.of(selection, unfinished.folder(selection))
    for line in forecast.lines(size):
        progress.note(line)
    check_room(
        [
            (unfinished.home, forecast.to_fetch - unfinished.size_of_others(selection)),
            room_to_build(selection, folder),
        ],
        f"Make room{', take --size quick,' if size == 'full' else ','} or set DENOTA_HOME to a folder on another disk.",
    )
    unfinished.begin(selection)
    return forecast.stages(progress)


@contextmanager
def _doubting_the_run(unfinished: Unfinished) -> Iterator[None]:
    """After a failure that may be its fault, the next try looks for a newer one. If there is none, it resumes."""
    try:
        yield
    except DenotaError as error:
        if not isinstance(error, Unreachable):
            unfinished.forget_selection()
        if isinstance(error, Missing):
            raise DenotaError(
                f"{error} Run the same command to take its newest dump, or try another --mirror."
            ) from None
        raise


def _build(paths: list[Path], folder: Path, options: BuildOptions, progress: Progress) -> None:
    sources = find_sources(paths, options.lang, options.map_jobs)
    # What this drops was allowed before the download, where the size asked for was known.
    may_drop = options.replace or bool(dropped(folder, map(describe, sources)))
    builder.build(sources, folder, replace(options, replace=may_drop), progress)
