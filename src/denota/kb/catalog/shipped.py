"""The KBs that ship as tables: the gazetteer and the well-known names. Each is built into the cache on first use."""

from pathlib import Path

from denota.errors import DenotaError
from denota.kb.built import BuiltKb
from denota.kb.folder import FORMAT
from denota.support.garbage import collected_afterwards
from denota.support.homes import cache_folder
from denota.text.languages import place_names_digest

# Raise one when its content changes, so that users get a new one.
_GAZETTEER_EDITION, _WELL_KNOWN_EDITION = 6, 1


def gazetteer_folder() -> Path:
    """A new language brings names for its places."""
    return cache_folder() / f"gazetteer-{FORMAT}.{_GAZETTEER_EDITION}-{place_names_digest()}"


def well_known_folder() -> Path:
    return cache_folder() / f"well-known-{FORMAT}.{_WELL_KNOWN_EDITION}"


def open_gazetteer() -> BuiltKb:
    return _open(gazetteer_folder(), "gazetteer")


def open_well_known() -> BuiltKb:
    return _open(well_known_folder(), "well-known")


def _open(folder: Path, name: str) -> BuiltKb:
    try:
        return BuiltKb(folder)
    except DenotaError:
        return _build(folder, name)


def _build(folder: Path, name: str) -> BuiltKb:
    import shutil

    from filelock import FileLock

    from denota.build.builder import build
    from denota.build.options import BuildOptions
    from denota.build.sources.gazetteer.built_in import gazetteer_source
    from denota.build.sources.well_known import well_known_source
    from denota.support.progress import shown
    from denota.support.workers import cores

    is_gazetteer = name == "gazetteer"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with shown(is_slow=is_gazetteer) as progress:
        progress.update(
            f"Preparing the {'world gazetteer' if is_gazetteer else 'well-known names'}, once only", 0.0
        )
        with FileLock(folder.with_name(f"{name}.lock")):
            try:
                return BuiltKb(folder)  # Another process built it while this one waited.
            except DenotaError:
                # Earlier editions, and whatever a cache cleaner left of this one.
                for old in folder.parent.glob(f"{name}-[0-9]*"):
                    shutil.rmtree(old, ignore_errors=True)
            source = gazetteer_source() if is_gazetteer else well_known_source()
            # One job: worker processes would run a caller's script again.
            with collected_afterwards():
                build([source], folder, BuildOptions(jobs=1, threads=cores()), progress)
    return BuiltKb(folder)
