"""Whether what came out of an archive is a KB that works. Its checksums say only that it arrived as it was sent."""

import json
import zipfile
from pathlib import Path

from denota.build.install.archive import Checked, Unsound
from denota.build.install.names import is_plain
from denota.build.install.opening import open_once
from denota.build.lineage import file_names
from denota.build.publish import tables_name
from denota.errors import DenotaError
from denota.kb.folder import FORMAT, MANIFEST, MODELS_FOLDER, TABLES_NAME, Manifest, read_manifest
from denota.pipeline.model import Model
from denota.support.progress import Progress
from denota.text.languages import language_codes

_LARGEST_MODEL = 256 << 20


def checked_manifest(folder: Path, files: dict[str, Checked]) -> Manifest:
    """The archive's paths are known to be safe, so the manifest may name those and no others."""
    try:
        is_newer = json.loads((folder / MANIFEST).read_bytes())["format"] > FORMAT
        manifest = None if is_newer else read_manifest(folder)
        is_sound = manifest is not None and _is_well_formed(manifest) and _has_tables(manifest, files)
    except (DenotaError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unsound(f"its {MANIFEST} is damaged") from error
    if manifest is None:
        raise DenotaError("The KB in the archive has the format of a newer Denota. Upgrade to install it.")
    if not is_sound:
        raise Unsound(f"its {MANIFEST} does not describe its files")
    if manifest.lang not in (None, *language_codes()):
        raise DenotaError(
            f"The KB in the archive is in the language {manifest.lang!r}, which this Denota lacks. "
            "Add that language first."
        )
    return manifest


def _is_well_formed(manifest: Manifest) -> bool:
    texts = [manifest.built, *manifest.indexes, *(layer.url_prefix or "" for layer in manifest.layers)]
    numbers = [*manifest.counts.values(), manifest.counts["entities"]]
    for source in manifest.sources:
        texts += [source["name"], source.get("wiki") or "", *file_names(source)]
        numbers += [source["size"], *(size for _, size in source.get("files") or ())]
    return (
        manifest.format == FORMAT
        and all(isinstance(text, str) for text in texts)
        and all(map(str.isidentifier, manifest.counts))
        and all(isinstance(number, int) for number in numbers)
        and all(is_plain(layer.name) for layer in manifest.layers)
    )


def _has_tables(manifest: Manifest, files: dict[str, Checked]) -> bool:
    listed = {f"{manifest.tables}/{name}": file for name, file in manifest.files.items()}
    found = {name: file for name, file in files.items() if TABLES_NAME.match(name)}
    is_named_truly = manifest.tables == tables_name(manifest.files)
    return listed == found and is_named_truly


def check_it_opens(folder: Path, progress: Progress) -> None:
    """This also builds the layer of its additions."""
    try:
        open_once(folder, progress)
    except OSError:
        raise
    except Exception as error:  # Made-up tables and additions can fail in any way.
        raise Unsound("its tables or additions cannot be opened") from error
    for path in (folder / MODELS_FOLDER).glob("*"):
        if not is_sound_model(path):
            raise Unsound(f"its model {path.name} is damaged, or from a newer Denota")


def is_sound_model(path: Path) -> bool:
    """A model is itself compressed, and is expanded in memory."""
    try:
        with zipfile.ZipFile(path) as model:
            if sum(array.file_size for array in model.infolist()) > _LARGEST_MODEL:
                return False
        if path.name.startswith("linker-"):
            Model.load(path)
    except Exception:
        return False
    return True
