"""A stack's KBs, and where each of their layers stands in it."""

from dataclasses import dataclass
from typing import NamedTuple

from denota.kb.built import BuiltKb
from denota.kb.catalog.added import AddedLayer
from denota.kb.catalog.naming import Address
from denota.kb.layer import Layer


@dataclass(frozen=True)
class StackedKb:
    """One KB."""

    address: Address
    built: BuiltKb
    added: AddedLayer

    @property
    def folders(self) -> list[BuiltKb]:
        """Its additions lie over what was built."""
        return [each for each in (self.added.built, self.built) if each]

    @property
    def lang(self) -> str | None:
        """A list's names serve any text, whatever language its descriptions seem to be in."""
        return None if self.built.manifest.lang_is_guess else self.built.manifest.lang


class Placed(NamedTuple):
    part: StackedKb
    folder: BuiltKb
    layer: Layer
    start: int  # its first row in the stack
    label: str

    @property
    def is_list(self) -> bool:
        return self.folder.manifest.layers[self.folder.layers.index(self.layer)].name == "list"

    @property
    def is_additions(self) -> bool:
        return self.folder is self.part.added.built

    @property
    def name(self) -> str:
        return f"your additions to {self.part.address.name}" if self.is_additions else self.part.address.name
