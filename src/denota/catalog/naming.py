"""What a user may call a KB, and where its files are."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from denota.catalog.gazetteer import gazetteer_folder
from denota.errors import UsageError
from denota.kb.folder import ADDITIONS_FILE, MANIFEST, MODELS_FOLDER, home_of, read_manifest
from denota.support.files import fingerprint

DEFAULT = "default"

KbName = str | os.PathLike[str] | None
"""None is the built-in KB, even beside a folder called `default`."""
KbNames = KbName | Iterable[KbName]


@dataclass(frozen=True)
class Address:
    folder: Path
    is_default: bool = False

    @classmethod
    def of(cls, name: KbName) -> "Address":
        """A KB of the user's own that is called `default` goes first, as any folder would."""
        if name is None or (Path(name) == Path(DEFAULT) and not Path(name, MANIFEST).exists()):
            return cls(gazetteer_folder(), is_default=True)
        return cls(Path(name).expanduser())

    @classmethod
    def existing(cls, name: KbName) -> "Address":
        address = cls.of(name)
        if not address.is_default:
            read_manifest(address.folder)
        return address

    @property
    def label(self) -> str:
        return DEFAULT if self.is_default else self.folder.resolve().name

    @property
    def portable(self) -> str | None:
        """Means the same KB in another working folder, or on another machine with the same paths."""
        return None if self.is_default else str(self.folder.absolute())

    @property
    def home(self) -> Path:
        return home_of(self.folder)

    def made_for(self) -> list[Path]:
        """The user's files that its answers depend on."""
        return [self.home / ADDITIONS_FILE, *sorted((self.home / MODELS_FOLDER).glob("*.npz"))]

    def revision(self) -> list[Any]:
        """Changes when it is rebuilt, added to or trained."""
        return list(
            map(fingerprint, [*([] if self.is_default else [self.folder / MANIFEST]), *self.made_for()])
        )


def addresses(names: KbNames) -> list[Address]:
    """In their order. One that is named twice counts where it first stands."""
    found: dict[Path, Address] = {}
    for address in map(Address.of, [names] if isinstance(names, str | os.PathLike | None) else names):
        found.setdefault(address.folder.resolve(), address)
    if not found:
        raise UsageError("The list of KBs is empty. Leave it out for the default one.")
    return list(found.values())
