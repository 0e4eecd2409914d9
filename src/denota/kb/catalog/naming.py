"""What a user may call a KB, and where its files are."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any, TypeAlias

from denota.errors import DenotaError, UsageError
from denota.kb.additions import ENTITY_SUFFIXES
from denota.kb.catalog.installed import installed_languages, installed_names, no_such_kb
from denota.kb.catalog.listed import place_of
from denota.kb.catalog.shipped import gazetteer_folder, well_known_folder
from denota.kb.folder import ADDITIONS_FILE, MANIFEST, MODELS_FOLDER, home_of, read_manifest
from denota.support.files import fingerprint
from denota.support.homes import data_folder, installed_folder


class BuiltIn(Enum):
    """Both are the gazetteer under the user's additions. The default also brings a language's Wikipedia, or
    else the well-known names."""

    DEFAULT = "default"
    GAZETTEER = "gazetteer"


BUILT_IN_NAMES = tuple(each.value for each in BuiltIn)

KbName: TypeAlias = "str | os.PathLike[str] | BuiltIn | Address | None"
"""None is the default, even beside a folder called `default`."""
KbNames: TypeAlias = "KbName | Iterable[KbName]"


@dataclass(frozen=True)
class Address:
    folder: Path  # or an entity file
    built_in: BuiltIn | None = None
    in_default: bool = False  # a Wikipedia that the default brings, and that its additions lie over
    is_well_known: bool = False  # the table that stands in for one

    @classmethod
    def of(cls, name: KbName) -> "Address":
        """A folder that is a KB or a list's file goes first, then the built-in names, then what is installed."""
        if isinstance(name, Address):
            return name
        if name is None or isinstance(name, BuiltIn):
            return cls(gazetteer_folder(), name or BuiltIn.DEFAULT)
        word, folder = os.fspath(name), Path(name).expanduser()
        if not folder.exists() and folder.suffix.lower() in ENTITY_SUFFIXES and word not in installed_names():
            raise DenotaError(f"There is no list of entities at {folder}.")
        if word != folder.name or (folder / MANIFEST).exists() or (folder.suffix and folder.is_file()):
            return cls(folder)
        if word in BUILT_IN_NAMES:
            return cls.of(BuiltIn(word))
        if word in installed_names():
            return cls(installed_folder(word))
        raise no_such_kb(word, is_folder=folder.is_dir())

    @classmethod
    def existing(cls, name: KbName) -> "Address":
        """One that can be changed or packed."""
        address = cls.of(name)
        if address.is_file:
            raise DenotaError(
                f"{address.folder} is a file, and not a KB's folder. Edit the list itself, "
                f"or make a KB of it: denota build {address.folder} -o KB"
            )
        if not address.built_in:
            read_manifest(address.folder)
        return address

    @property
    def is_file(self) -> bool:
        return self.folder.is_file()

    @property
    def name(self) -> str:
        if self.is_well_known:
            return "well-known"
        return BuiltIn.GAZETTEER.value if self.built_in else self.folder.resolve().name

    @property
    def label(self) -> str:
        """What stands for it in ids, and in the names of stored models."""
        if self.is_file:
            return self.folder.resolve().stem
        return BuiltIn.DEFAULT.value if self.built_in else self.name

    @property
    def portable(self) -> str | BuiltIn:
        """Means the same KB in another working folder, or on another machine with the same paths."""
        return self.built_in or str(self.folder.absolute())

    @property
    def home(self) -> Path:
        return data_folder() / place_of(self.folder) if self.is_file else home_of(self.folder)

    def wikipedias(self) -> dict[str, "Address"]:
        """Those that it brings now, by language."""
        codes = installed_languages() if self.built_in is BuiltIn.DEFAULT else []
        return {code: Address(installed_folder(code).absolute(), in_default=True) for code in codes}

    def well_known(self) -> list["Address"]:
        """What it brings for a language that has no Wikipedia."""
        if self.built_in is not BuiltIn.DEFAULT:
            return []
        return [Address(well_known_folder(), in_default=True, is_well_known=True)]

    def made_for(self) -> list[Path]:
        """The user's files that its answers depend on."""
        return [self.home / ADDITIONS_FILE, *sorted((self.home / MODELS_FOLDER).glob("*.npz"))]

    def revision(self) -> list[Any]:
        """Changes when it or a Wikipedia that it brings is installed, rebuilt, edited, added to or trained."""
        built_from = self.folder if self.is_file else self.folder / MANIFEST
        own = [*([] if self.built_in else [built_from]), *self.made_for()]
        editions = [each.folder.name for each in self.well_known()]
        return [*map(fingerprint, own), *editions, *(each.revision() for each in self.wikipedias().values())]


def addresses(names: KbNames) -> list[Address]:
    """In their order, and as often as they are named."""
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    found = list(map(Address.of, several))
    if not found:
        raise UsageError("The list of KBs is empty. Leave it out for the default one.")
    return found


def every_installed() -> list[Address]:
    return [Address(installed_folder(name)) for name in installed_names()]


def distinct(kbs: Iterable[Address]) -> list[Address]:
    """One that is named twice counts where it first stands."""
    found: dict[Path, Address] = {}
    for address in kbs:
        found.setdefault(address.folder.resolve(), address)
    return list(found.values())


def with_wikipedias(kbs: Iterable[Address], wikipedias: Iterable[Address]) -> list[Address]:
    """Those go where the default stands, over its gazetteer."""
    return distinct(
        each for kb in kbs for each in ([*wikipedias, kb] if kb.built_in is BuiltIn.DEFAULT else [kb])
    )
