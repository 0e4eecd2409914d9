"""Open the KBs that a user names, with what they added to each, as one entity space."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from denota.align.ids import amendments
from denota.align.pairs import EDITION, as_pairs, twins_between
from denota.build.migrate import open_built
from denota.catalog.added import AddedLayer, open_additions
from denota.catalog.gazetteer import open_gazetteer
from denota.catalog.naming import Address, KbNames, addresses
from denota.kb.built import BuiltKb, blaming_damage
from denota.kb.derived import Shelf
from denota.kb.folder import MODELS_FOLDER
from denota.kb.layer import Layer
from denota.kb.layering import Layering
from denota.kb.space import Space
from denota.kb.twins import Twins
from denota.models.archive import load_archive, save_archive
from denota.support.arrays import Array
from denota.support.progress import Progress, shown

_ALIGNMENTS_KEPT = 40
_WORTH_A_WORD = 20_000  # entities in the smaller layer


@dataclass(frozen=True)
class Part:
    """One KB."""

    address: Address
    built: BuiltKb
    added: AddedLayer

    @property
    def folders(self) -> list[BuiltKb]:
        """Its additions lie over what was built."""
        return [each for each in (self.added.built, self.built) if each]


def open_as_built(address: Address) -> BuiltKb:
    return open_gazetteer() if address.is_default else open_built(address.folder)


class _Placed(NamedTuple):
    part: Part
    folder: BuiltKb
    layer: Layer
    start: int


class Stack:
    """The parts in the user's order, and `kb`, which merges them."""

    def __init__(self, names: KbNames) -> None:
        self.parts = []
        for address in addresses(names):
            built = open_as_built(address)
            self.parts.append(Part(address, built, open_additions(address.home, built.manifest.lang)))
        with self.blaming_damage():
            self.kb = Space(_layering(self.parts))

    def blaming_damage(self) -> AbstractContextManager[None]:
        return blaming_damage(folder for part in self.parts for folder in part.folders)

    @property
    def names(self) -> list[str | None]:
        """By which it can be opened again, from anywhere."""
        return [part.address.portable for part in self.parts]

    def trained_model_path(self, preset: str) -> Path:
        """A model serves only the layers that it was trained on. It is kept with the first, and named for the rest."""
        first, *others = (part.address for part in self.parts)
        return (
            first.home / MODELS_FOLDER / f"linker-{'+'.join([preset, *(each.label for each in others)])}.npz"
        )


def _layering(parts: Sequence[Part]) -> Layering:
    placed: list[_Placed] = []
    pairs, removed, labels, start = [], [], [], 0
    for part, label in zip(parts, _labels(parts), strict=True):
        first = start
        for folder in part.folders:
            pairs.append(folder.pairs + start)
            for layer in folder.layers:
                placed.append(_Placed(part, folder, layer, start))
                labels.append(label)
                start += len(layer)
        built_start = start - sum(map(len, part.built.layers))
        if part.added.built:
            pairs.append(_amendments(part, part.added.built.layers[0]) + np.array([first, built_start]))
        removed.append(_removed_rows(part) + built_start)
    for upper, lower in combinations(placed, 2):
        if upper.folder is not lower.folder:
            pairs.append(_twins(upper, lower) + np.array([upper.start, lower.start]))
    layers = [each.layer for each in placed]
    return Layering(layers, Twins(np.concatenate(pairs)), np.unique(np.concatenate(removed)), labels)


def _labels(parts: Sequence[Part]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for label in (part.address.label for part in parts):
        seen[label] += 1
        yield label if seen[label] == 1 else f"{label}-{seen[label]}"


def _removed_rows(part: Part) -> Array:
    """A removed entity stays as an outside one. Otherwise its mentions would go to its namesakes."""
    if not part.added.removed:
        return np.zeros(0, np.int64)
    built = part.built.space(part.address.label)
    entities = np.array([row for row in map(built.find, part.added.removed) if row is not None], np.int64)
    return np.append(entities, built.layering.twins.followers(entities)[0])


def _amendments(part: Part, additions: Layer) -> Array:
    def align() -> Array:
        return as_pairs(amendments(additions, part.built.space(part.address.label)))

    return _kept(part, [additions.fingerprint, part.built.manifest.tables], align, of_additions=True)


def _twins(upper: _Placed, lower: _Placed) -> Array:
    same_kb = upper.part is lower.part

    def align() -> Array:
        is_slow = min(len(upper.layer), len(lower.layer)) > _WORTH_A_WORD
        with shown() if is_slow else nullcontext(Progress()) as progress:
            progress.update(
                f"Aligning {upper.part.address.label} with {lower.part.address.label}, once only", 0.0
            )
            return twins_between(upper.layer, lower.layer, same_kb=same_kb)

    of_additions = any(each.folder is each.part.added.built for each in (upper, lower))
    return _kept(
        upper.part,
        [upper.layer.fingerprint, lower.layer.fingerprint, same_kb],
        align,
        of_additions=of_additions,
    )


def _kept(
    part: Part, made_from: Sequence[object], align: Callable[[], Array], *, of_additions: bool
) -> Array:
    def save(folder: Path) -> None:
        save_archive(folder / "pairs.npz", "list of twins", {}, {"pairs": align()})

    def load(folder: Path) -> Array:
        return load_archive(folder / "pairs.npz", "list of twins")[1]["pairs"]

    # Additions change often, and must not push out the alignments that took long.
    shelf = Shelf(part.address.home, "twins-of-additions" if of_additions else "twins", _ALIGNMENTS_KEPT)
    return shelf.get([EDITION, *made_from], save, load)
