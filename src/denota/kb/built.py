"""A KB's folder, opened: its layers as they were built, and which of their rows are twins."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from denota.errors import DenotaError
from denota.kb.folder import TWINS_FILE, damaged, read_manifest, verify_tables
from denota.kb.layer import Layer
from denota.kb.layering import Layering
from denota.kb.mapping import read_array
from denota.kb.space import Space
from denota.kb.twins import Twins


class BuiltKb:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        while True:
            self.manifest = read_manifest(folder)
            try:
                self._map_tables(folder / self.manifest.tables)
                break
            except (FileNotFoundError, RuntimeError, ValueError, LookupError) as error:
                # Unless a rebuild has just swapped the tables, they are damaged.
                if read_manifest(folder).tables == self.manifest.tables:
                    verify_tables(folder, self.manifest)
                    raise damaged(folder, str(error)) from error

    def _map_tables(self, tables: Path) -> None:
        for name, expected in self.manifest.files.items():
            if (tables / name).stat().st_size != expected["size"]:
                raise ValueError(name)
        self.layers = [Layer(tables, self.manifest, note) for note in self.manifest.layers]
        self.pairs = read_array(tables / TWINS_FILE, "<u4").reshape(-1, 2).astype(np.int64)

    def space(self, label: str) -> Space:
        return Space(Layering(self.layers, Twins(self.pairs), labels=[label] * len(self.layers)))


@contextmanager
def blaming_damage(kbs: Iterable[BuiltKb]) -> Iterator[None]:
    """Checksums take too long to test at every opening, so they are tested when something goes wrong."""
    try:
        yield
    except (DenotaError, OSError):
        raise
    except Exception:
        for kb in kbs:
            verify_tables(kb.folder, kb.manifest)
        raise
