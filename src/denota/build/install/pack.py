"""Write a KB as an archive."""

import io
import json
import re
import stat
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from denota.build.install import archive
from denota.build.install.inspection import is_sound_model
from denota.build.install.licences import licences
from denota.build.install.withholding import additions_without_text, tables_without_text
from denota.errors import DenotaError
from denota.kb.additions import Additions, as_json, read_additions
from denota.kb.built import BuiltKb
from denota.kb.catalog.naming import Address, KbName
from denota.kb.catalog.opening import open_as_built
from denota.kb.folder import ADDITIONS_FILE, MANIFEST, MODELS_FOLDER, Manifest, belongs_to_kb, damaged
from denota.support.files import replacing
from denota.support.homes import data_folder
from denota.support.progress import Progress

_OLD_MODEL = re.compile(r"\.(?:previous|earlier(?:-\d+)?)\.npz$")


@dataclass(frozen=True)
class Packing:
    """Named one by one, so that nothing else in the KB's folder can leave with it."""

    built: BuiltKb
    additions: Additions
    own_files: dict[str, bytes]  # the additions and the models
    with_text: bool

    @classmethod
    def of(
        cls, name: KbName, *, with_additions: bool = True, with_models: bool = True, with_text: bool = False
    ) -> "Packing":
        address = Address.existing(name)
        # Which file an entry came from means nothing on another machine.
        additions = replace(read_additions(address.home), lists={}) if with_additions else Additions()
        files = {}
        if additions != Additions():
            files[ADDITIONS_FILE] = as_json(additions if with_text else additions_without_text(additions))
        for path in sorted((address.home / MODELS_FOLDER).glob("*.npz")) if with_models else ():
            if not _OLD_MODEL.search(path.name) and not path.name.startswith("."):
                if not is_sound_model(path):
                    raise DenotaError(
                        f"{path} is damaged, or is no model. Move it away, or give --no-models."
                    )
                files[f"{MODELS_FOLDER}/{path.name}"] = path.read_bytes()
        # An earlier format is packed as it is read: converted.
        return cls(open_as_built(address), additions, files, with_text)

    @property
    def models(self) -> list[str]:
        return [name.partition("/")[2] for name in self.own_files if name != ADDITIONS_FILE]


def check_output(path: Path) -> None:
    if not path.parent.is_dir():
        raise DenotaError(f"There is no folder {path.parent}.")
    is_taken = path.exists() and not (
        path.is_file() and (not path.stat().st_size or archive.is_archive(path))
    )
    if is_taken or belongs_to_kb(path.resolve(), data_folder().resolve()):
        raise DenotaError(
            f"{path} is no place for an archive, so it is left alone. Give -o a new file, such as kb{archive.SUFFIX}."
        )


def pack(packing: Packing, path: Path, progress: Progress) -> bool:
    """Returns whether any text was withheld."""
    check_output(path)
    built = packing.built
    with TemporaryDirectory() as rewritten, replacing(path.resolve()) as temporary:
        manifest = built.manifest if packing.with_text else tables_without_text(built, Path(rewritten))
        with zipfile.ZipFile(temporary, "w") as container:
            _write(packing, manifest, Path(rewritten), container, progress)
        try:
            with archive.open_archive(temporary):
                pass
        except archive.Unsound as error:
            raise DenotaError(f"Nothing was written, since no one could install it: {error}.") from None
    has_contexts = any("contexts" in entry for entry in packing.additions.entries.values())
    return manifest.files != built.manifest.files or (has_contexts and not packing.with_text)


def _write(
    packing: Packing, manifest: Manifest, rewritten: Path, container: zipfile.ZipFile, progress: Progress
) -> None:
    """A table in `rewritten` takes the place of the KB's own."""
    folder = packing.built.folder
    small = {
        archive.LICENCES: licences(manifest, list(packing.own_files)).encode(),
        MANIFEST: manifest.to_json().encode(),
        **packing.own_files,
    }
    total = sum(map(len, small.values())) + sum(file["size"] for file in manifest.files.values())
    advance, files = archive.counting("Packing", total, progress), {}
    for name, data in small.items():
        with container.open(_member(name, len(data)), "w") as target:
            files[name] = archive.copy_checked(io.BytesIO(data), target, advance)
    for table, expected in manifest.files.items():
        name = f"{manifest.tables}/{table}"
        path = (
            rewritten / table
            if (rewritten / table).exists()
            else folder / packing.built.manifest.tables / table
        )
        with (
            path.open("rb") as source,
            container.open(_member(name, expected["size"]), "w") as target,
        ):
            files[name] = archive.copy_checked(source, target, advance)
        if files[name] != expected:  # A new checksum would vouch for old damage.
            raise damaged(folder, table)
    contents = json.dumps({"format": archive.ARCHIVE_FORMAT, "files": files}, indent=1)
    container.writestr(_member(archive.CONTENTS, len(contents)), contents)


def _member(name: str, size: int) -> zipfile.ZipInfo:
    """It has no date, so the same KB gives the same bytes. Its size tells `zipfile` whether it needs ZIP64."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, size
    member.external_attr = (stat.S_IFREG | 0o644) << 16
    return member
