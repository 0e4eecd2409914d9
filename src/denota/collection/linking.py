"""The KBs and the recogniser that a collection remembers."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path

from denota.collection.database import Database, save_setting, setting, value
from denota.errors import DenotaError
from denota.kb.catalog.naming import BUILT_IN_NAMES, Address, BuiltIn, addresses
from denota.linker import Linker
from denota.models.archive import SHIPPED
from denota.support.homes import installed_folder


@dataclass(frozen=True)
class Linking:
    """Names mean the same from any working folder."""

    kbs: list[str] = field(default_factory=lambda: [BuiltIn.DEFAULT.value])
    recognizer: str | None = None
    near: str | None = None

    @classmethod
    def of(cls, database: Database) -> "Linking":
        return cls(**setting(database, "linking") or {})

    def changed(self, kbs: Sequence[str] | None, recognizer: str | None, near: str | None) -> "Linking":
        is_file = recognizer and Path(recognizer).is_file()
        return Linking(
            list(map(_remembered, addresses(kbs))) if kbs else self.kbs,
            str(Path(recognizer).resolve()) if recognizer and is_file else recognizer or self.recognizer,
            near or self.near,
        )

    def __str__(self) -> str:
        options = [*(("kb", each) for each in self.kbs), ("recognizer", self.recognizer), ("near", self.near)]
        return " ".join(f"--{name} {given}" for name, given in options if given)

    def save(self, database: Database) -> None:
        save_setting(database, "linking", asdict(self))

    @property
    def addresses(self) -> list[Address]:
        return addresses([BuiltIn(each) if each in BUILT_IN_NAMES else each for each in self.kbs])

    def linker(self) -> Linker:
        return Linker(self.addresses, recognizer=self.recognizer, near=self.near)

    def stamp(self) -> str:
        """Changes when the answers may."""
        models = [
            path.stat().st_size
            for path in sorted([*SHIPPED.glob("*.npz"), *SHIPPED.parent.glob("text/languages/*/*.npz")])
        ]
        marks = [version("denota"), models, self, [each.revision() for each in self.addresses]]
        return hashlib.blake2b(ascii(marks).encode(), digest_size=6).hexdigest()


def screening_caveat(database: Database, collection: Path) -> str | None:
    """Why an entry that is missing from a report of the lists may still be in the texts."""
    linking = Linking.of(database)
    with suppress(DenotaError, OSError):  # A report needs no KB.
        if value(database, "SELECT 1 FROM documents WHERE linked_with != ?", linking.stamp()):
            return (
                f"The lists, the other KBs or the models have changed since {collection} was screened. "
                f"`denota collect {collection} --relink` screens it again, without reading the files."
            )
    if not value(database, "SELECT 1 FROM entities WHERE listed"):
        return f"No entry of a list of yours was found. {collection} is linked with {linking}."
    return None


def _remembered(address: Address) -> str:
    if address.built_in:
        return address.built_in.value
    folder = address.folder.resolve()
    return folder.name if folder == installed_folder(folder.name).resolve() else str(folder)
