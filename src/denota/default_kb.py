"""The default KB, built into the user's cache on first use."""

from pathlib import Path

from denota.errors import DenotaError
from denota.kb.folder import FORMAT
from denota.kb.store import KnowledgeBase
from denota.support.homes import cache_folder

# Raise this when the gazetteer's content changes, so that users get a new one.
_EDITION = 1


def default_folder() -> Path:
    return cache_folder() / f"gazetteer-{FORMAT}.{_EDITION}"


def open_default_kb() -> KnowledgeBase:
    folder = default_folder()
    try:
        return KnowledgeBase(folder)
    except DenotaError:
        return _build(folder)


def _build(folder: Path) -> KnowledgeBase:
    import shutil

    from filelock import FileLock

    from denota.build.builder import build
    from denota.build.options import BuildOptions
    from denota.sources.gazetteer.packages import gazetteer_source
    from denota.support.progress import shown

    folder.parent.mkdir(parents=True, exist_ok=True)
    with shown() as progress:
        progress.update("Preparing the world gazetteer, once only", 0.0)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            try:
                return KnowledgeBase(folder)  # Another process built it while this one waited.
            except DenotaError:
                shutil.rmtree(folder, ignore_errors=True)  # whatever a cache cleaner left
            # One job: worker processes would run a caller's script again.
            build([gazetteer_source()], folder, BuildOptions(jobs=1), progress)
    return KnowledgeBase(folder)
