"""The KBs that `denota get` installed, as far as can be told without opening them."""

from pathlib import Path

from denota.errors import DenotaError
from denota.kb.folder import MANIFEST, Manifest, damaged, read_manifest
from denota.support.homes import installed_folder
from denota.text.languages import language_codes

WIKIPEDIAS_TO_GET = ("en", "pt", "es")


def installed_names() -> list[str]:
    """Damaged ones too. A hidden folder is a build at work."""
    return sorted(
        folder.name
        for folder in installed_folder().glob("[!.]*")
        if folder.is_dir() and any(folder.glob("*"))
    )


def installed_languages() -> list[str]:
    """A language's Wikipedia is the KB that is installed under its code."""
    return [code for code in language_codes() if (installed_folder(code) / MANIFEST).exists()]


def no_such_kb(name: str, *, is_folder: bool) -> DenotaError:
    found = f"The folder {name} is not a KB" if is_folder else f"There is no KB at {name}"
    if name in WIKIPEDIAS_TO_GET:
        return DenotaError(
            f"{found}, and that Wikipedia is not installed. Install it with: denota get {name}"
        )
    return DenotaError(
        f"{found}, and none is installed under that name (installed: {', '.join(installed_names()) or 'none'}). "
        f"Build one with: denota build DUMP -o {'KB' if is_folder else name}"
    )


def whole_manifest(folder: Path) -> Manifest:
    """Raises if a table is missing or cut short. Checksums would take too long."""
    manifest = read_manifest(folder)
    for name, expected in manifest.files.items():
        path = folder / manifest.tables / name
        if not path.is_file() or path.stat().st_size != expected["size"]:
            raise damaged(folder, name)
    return manifest
