"""Open the KBs that a user names, with what they added to each, as one entity space."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from denota.align.ids import amendments, by_claim, by_id
from denota.align.pairs import EDITION, as_pairs, twins_between
from denota.build.migrate import open_built
from denota.catalog.added import AddedLayer, open_additions
from denota.catalog.gazetteer import open_gazetteer
from denota.catalog.naming import Address, KbNames, addresses, distinct
from denota.catalog.waiting import shown_if
from denota.kb.built import BuiltKb, blaming_damage
from denota.kb.derived import Shelf
from denota.kb.folder import MODELS_FOLDER
from denota.kb.layer import Layer
from denota.kb.layering import Layering
from denota.kb.space import Space
from denota.kb.twins import Twins
from denota.models.archive import load_archive, save_archive
from denota.support.arrays import Array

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

    @property
    def lang(self) -> str | None:
        """A list's names serve any text, whatever language its descriptions seem to be in."""
        return None if self.built.manifest.lang_is_guess else self.built.manifest.lang


def open_as_built(address: Address) -> BuiltKb:
    return open_gazetteer() if address.built_in else open_built(address.folder)


def open_part(address: Address, built: BuiltKb | None = None) -> Part:
    built = built or open_as_built(address)
    return Part(address, built, open_additions(address.home, built.manifest.lang))


class _Placed(NamedTuple):
    part: Part
    folder: BuiltKb
    layer: Layer
    start: int


class _Default(NamedTuple):
    """Where it has a Wikipedia."""

    gazetteer: Part
    additions: _Placed | None
    below: list[_Placed]  # the Wikipedia's layers and the gazetteer's

    @classmethod
    def among(cls, placed: Sequence[_Placed]) -> "_Default | None":
        own = [each for each in placed if each.part.address.built_in or each.part.address.in_default]
        gazetteer = next((each.part for each in own if each.part.address.built_in), None)
        if not gazetteer or not any(each.part.address.in_default for each in own):
            return None
        additions = next((each for each in own if each.folder is gazetteer.added.built), None)
        return cls(gazetteer, additions, [each for each in own if each is not additions])


class Stack:
    """The parts in the user's order, and `kb`, which merges them.

    It knows no language, so the default is its gazetteer alone. `Stacks` puts a Wikipedia in.
    """

    def __init__(self, names: KbNames, opener: Callable[[Address], Part] = open_part) -> None:
        self.parts = list(map(opener, distinct(addresses(names))))
        with self.blaming_damage():
            self.kb = Space(_layering(self.parts))
        self.entity_at = lru_cache(2000)(self.kb.for_language(self.kb.stems).entity)

    def __str__(self) -> str:
        return " over ".join(part.address.name for part in self.parts)

    def blaming_damage(self) -> AbstractContextManager[None]:
        return blaming_damage(folder for part in self.parts for folder in part.folders)

    def trained_model_path(self, preset: str) -> Path:
        """A model serves only the layers that it was trained on. It is kept with the first, and named for the rest."""
        first, *others = (part.address for part in self.parts)
        return (
            first.home / MODELS_FOLDER / f"linker-{'+'.join([preset, *(each.label for each in others)])}.npz"
        )


def _layering(parts: Sequence[Part]) -> Layering:
    placed: list[_Placed] = []
    starts: dict[BuiltKb, int] = {}
    pairs, removed, start = [], [], 0
    for folder, part in _from_the_top(parts).items():
        starts[folder] = start
        pairs.append(folder.pairs + start)
        for layer in folder.layers:
            placed.append(_Placed(part, folder, layer, start))
            start += len(layer)
    for part in parts:
        if added := part.added.built:
            pairs.append(_amendments(part, added.layers[0]) + np.array([starts[added], starts[part.built]]))
        removed.append(_removed_rows(part) + starts[part.built])
    for upper, lower in combinations(placed, 2):
        if upper.folder is not lower.folder:
            pairs.append(_twins(upper, lower) + np.array([upper.start, lower.start]))
    default = _Default.among(placed)
    twins = Twins(
        _without_rival_guesses(default, np.concatenate(pairs)) if default else np.concatenate(pairs)
    )
    if default:
        removed.append(_removed_from_both(default, twins))
    labels = dict(zip((part.address for part in parts), _labels(parts), strict=True))
    return Layering(
        [each.layer for each in placed],
        twins,
        np.unique(np.concatenate(removed)),
        [labels[each.part.address] for each in placed],
    )


def _from_the_top(parts: Sequence[Part]) -> dict[BuiltKb, Part]:
    """The default's additions lie over its Wikipedia as well as its gazetteer."""
    additions = {part.added.built: part for part in parts if part.address.built_in and part.added.built}
    ordered: dict[BuiltKb, Part] = {}
    for part in parts:
        if part.address.in_default:
            ordered |= additions
        ordered |= dict.fromkeys(part.folders, part)
    return ordered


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


def _removed_from_both(default: _Default, twins: Twins) -> Array:
    """By a title or by a gazetteer's id. Otherwise the other layer would answer for it."""
    ids = default.gazetteer.added.removed
    found = [
        each.start + row for each in default.below for row in map(each.layer.find, ids) if row is not None
    ]
    entities = twins.head(np.array(found, np.int64))
    rows = np.append(entities, twins.followers(entities)[0])
    return rows[_lie_in(rows, default.below)]


def _without_rival_guesses(default: _Default, pairs: Array) -> Array:
    """An addition that one layer has by id or `same_as` takes no namesake in the other that is known to differ.

    Through it, two places would become one.
    """
    if not (own := default.additions):
        return pairs
    said = np.concatenate([_said(own, each) for each in default.below])
    is_below = _lie_in(pairs, default.below)
    aligned = pairs[is_below.all(axis=1)]
    settled = said[np.isin(said[:, 1], aligned), 0]
    is_guess = np.isin(pairs[:, 0], said[:, 0]) & is_below[:, 1]
    is_rival = is_guess & (np.isin(pairs[:, 0], settled) | np.isin(pairs[:, 1], aligned))
    return np.concatenate([pairs[~is_rival], said])


def _said(additions: _Placed, lower: _Placed) -> Array:
    def align() -> Array:
        joined = amendments if lower.part is additions.part else by_id
        return as_pairs(chain(joined(additions.layer, lower.layer), by_claim(additions.layer, lower.layer)))

    made_from = [additions.layer.fingerprint, lower.layer.fingerprint, "said"]
    pairs: Array = _kept(additions.part, made_from, align, of_additions=True) + np.array(
        [additions.start, lower.start]
    )
    return pairs


def _lie_in(rows: Array, layers: Sequence[_Placed]) -> Array:
    inside: Array = np.any(
        [(rows >= each.start) & (rows < each.start + len(each.layer)) for each in layers], axis=0
    )
    return inside


def _amendments(part: Part, additions: Layer) -> Array:
    def align() -> Array:
        return as_pairs(amendments(additions, part.built.space(part.address.label)))

    return _kept(part, [additions.fingerprint, part.built.manifest.tables], align, of_additions=True)


def _twins(upper: _Placed, lower: _Placed) -> Array:
    same_kb = upper.part is lower.part

    def align() -> Array:
        with shown_if(min(len(upper.layer), len(lower.layer)) > _WORTH_A_WORD) as progress:
            progress.update(
                f"Aligning {upper.part.address.name} with {lower.part.address.name}, once only", 0.0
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
