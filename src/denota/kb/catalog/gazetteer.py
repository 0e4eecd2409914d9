"""The default KB, built into the user's cache on first use."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from denota.errors import DenotaError
from denota.kb.built import BuiltKb
from denota.kb.folder import FORMAT
from denota.support.homes import cache_folder
from denota.text.languages import place_names_digest

# Raise this when the gazetteer's content changes, so that users get a new one.
_EDITION = 6


def gazetteer_folder() -> Path:
    """A new language brings names for its places."""
    return cache_folder() / f"gazetteer-{FORMAT}.{_EDITION}-{place_names_digest()}"


def open_gazetteer() -> BuiltKb:
    folder = gazetteer_folder()
    try:
        return BuiltKb(folder)
    except DenotaError:
        return _build(folder)


def _build(folder: Path) -> BuiltKb:
    import shutil

    from filelock import FileLock

    from denota.build.builder import build
    from denota.build.options import BuildOptions
    from denota.build.sources.gazetteer.built_in import gazetteer_source
    from denota.support.progress import shown
    from denota.support.workers import cores

    folder.parent.mkdir(parents=True, exist_ok=True)
    with shown() as progress:
        progress.update("Preparing the world gazetteer, once only", 0.0)
        with FileLock(folder.with_name("gazetteer.lock")):
            try:
                return BuiltKb(folder)  # Another process built it while this one waited.
            except DenotaError:
                # Earlier editions, and whatever a cache cleaner left of this one.
                for old in folder.parent.glob("gazetteer-[0-9]*"):
                    shutil.rmtree(old, ignore_errors=True)
            # One job: worker processes would run a caller's script again.
            with _without_collecting():
                build([gazetteer_source()], folder, BuildOptions(jobs=1, threads=cores()), progress)
    return BuiltKb(folder)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The collector would walk the same 300,000 records again and again, for a sixth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
