"""Open a KB of any released format."""

import shutil
from pathlib import Path

from denota.kb.built import BuiltKb
from denota.kb.derived import conversions
from denota.kb.folder import FORMAT, Manifest, read_manifest, verify_tables
from denota.support.progress import Progress, shown


def open_built(folder: Path) -> BuiltKb:
    """An earlier format is read through a converted copy, so its own files stay as they are."""
    manifest = read_manifest(folder)
    if manifest.format == FORMAT:
        return BuiltKb(folder)

    def convert(into: Path) -> None:
        with shown() as progress:
            progress.note(
                f"Converting {folder} from format {manifest.format}, once only. "
                f"To drop its old tables afterwards: denota migrate {folder}"
            )
            _convert(folder, manifest, into, progress)

    made_from = [manifest.tables, manifest.built]
    return conversions(folder).get(made_from, convert, lambda copy: BuiltKb(copy / "kb"))


def _convert(folder: Path, manifest: Manifest, into: Path, progress: Progress) -> None:
    from denota.build.format_1 import convert_tables
    from denota.build.publish import publish, seal

    verify_tables(folder, manifest)  # New checksums would vouch for old damage.
    tables = into / "scratch" / "tables"
    publish(
        tables,
        seal(tables, convert_tables(folder / manifest.tables, manifest, tables, progress)),
        into / "kb",
    )
    shutil.rmtree(into / "scratch")


def migrate(folder: Path) -> bool:
    """Puts the converted tables in the old ones' place. False for a KB that needs no conversion."""
    from denota.build.publish import publish

    if read_manifest(folder).format == FORMAT:
        return False
    copy = open_built(folder).folder
    manifest = read_manifest(copy)
    verify_tables(copy, manifest)
    publish(copy / manifest.tables, manifest, folder, copy=True)  # It may be on another disk, or in use.
    return True
