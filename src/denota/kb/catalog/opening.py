"""Open the KBs that a user names, with what they added to each, as one entity space."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from denota.build.migrate import open_built
from denota.kb.align.ids import amendments, parted_by
from denota.kb.align.pairs import EDITION, JoinedPairs, as_pairs, open_doubts, settled, twins_between
from denota.kb.built import BuiltKb, blaming_damage
from denota.kb.catalog.added import open_additions
from denota.kb.catalog.joins import announce_joins
from denota.kb.catalog.listed import open_list
from denota.kb.catalog.naming import Address, KbNames, addresses, distinct
from denota.kb.catalog.placed import Placed, StackedKb
from denota.kb.catalog.shipped import open_gazetteer, open_well_known
from denota.kb.derived import Shelf
from denota.kb.folder import MODELS_FOLDER
from denota.kb.layer import Layer
from denota.kb.layering import MERGED, Layering
from denota.kb.mapping import append_array, read_array
from denota.kb.space import Space
from denota.kb.twins import NO_PAIRS, Twins
from denota.models.archive import load_archive, save_archive
from denota.support.arrays import Array
from denota.support.progress import shown

if TYPE_CHECKING:
    from denota.resolve.match.matcher import Matcher

_ALIGNMENTS_KEPT, _MERGES_KEPT = 40, 8
_WORTH_A_WORD = 20_000  # entities in the smaller layer


def open_as_built(address: Address) -> BuiltKb:
    if address.is_file:
        return open_list(address.folder)
    if address.is_well_known:
        return open_well_known()
    return open_gazetteer() if address.built_in else open_built(address.folder)


def open_part(address: Address, built: BuiltKb | None = None) -> StackedKb:
    built = built or open_as_built(address)
    return StackedKb(address, built, open_additions(address.home, built.manifest.lang))


class Stack:
    """The parts in the user's order, and `kb`, which merges them.

    It knows no language, so the default is its gazetteer alone. `Stacks` puts a Wikipedia or the well-known names in.
    """

    def __init__(self, names: KbNames, opener: Callable[[Address], StackedKb] = open_part) -> None:
        self.parts = list(map(opener, distinct(addresses(names))))
        with self.blaming_damage():
            self.placed = _placed(self.parts)
            self.kb = Space(_layering(self.parts, self.placed))
            announce_joins(self.placed, self.kb.layering)
        self.entity_at = lru_cache(2000)(self.kb.for_language(self.kb.stems).entity)

    @cached_property
    def matcher(self) -> "Matcher":
        """Its lists are indexed when it is first asked for."""
        from denota.resolve.match.matcher import Matcher
        from denota.resolve.match.model import shipped_matcher

        with self.blaming_damage():
            return Matcher(self.kb, shipped_matcher())

    def __str__(self) -> str:
        return " over ".join(part.address.name for part in self.parts)

    def blaming_damage(self) -> AbstractContextManager[None]:
        return blaming_damage(folder for part in self.parts for folder in part.folders)

    def trained_model_path(self, preset: str) -> Path:
        """A model serves only the layers that it was trained on. It is kept with the first, and named for the rest.

        The well-known names do not count, so a model for the gazetteer serves the default too.
        """
        first, *others = (part.address for part in self.parts if not part.address.is_well_known)
        return (
            first.home / MODELS_FOLDER / f"linker-{'+'.join([preset, *(each.label for each in others)])}.npz"
        )


def _placed(parts: Sequence[StackedKb]) -> list[Placed]:
    labels = dict(zip((part.address for part in parts), _labels(parts), strict=True))
    placed, start = [], 0
    for folder, part in _from_the_top(parts).items():
        for layer in folder.layers:
            placed.append(Placed(part, folder, layer, start, labels[part.address]))
            start += len(layer)
    return placed


def _layering(parts: Sequence[StackedKb], placed: Sequence[Placed]) -> Layering:
    starts = {each.folder: each.start for each in reversed(placed)}
    pairs = [JoinedPairs(folder.pairs + start) for folder, start in starts.items()]
    amended, removed = [NO_PAIRS], []
    for part in parts:
        if added := part.added.built:
            amended.append(_amendments(part, added.layers[0]).shifted(starts[added], starts[part.built]).said)
        removed.append(_removed_rows(part) + starts[part.built])
    for upper, lower in combinations(placed, 2):
        if upper.folder is not lower.folder:
            pairs.append(_twins(upper, lower).shifted(upper.start, lower.start))
    layers = [each.layer for each in placed]
    apart = np.concatenate(
        [NO_PAIRS, *(_apart(each, placed) for each in placed if each.is_list and placed[1:])]
    )
    twins = Twins(settled(layers, pairs, apart, np.concatenate(amended)))
    if any(part.address.in_default for part in parts):
        removed.append(_removed_from_default(placed, twins))
    labels, doubts = [each.label for each in placed], open_doubts(layers, pairs, twins, apart)
    layering = Layering(layers, twins, np.unique(np.concatenate(removed)), labels, doubts, apart)
    return replace(layering, merged=_merged(parts[0], layering, placed)) if len(twins) else layering


def _merged(part: StackedKb, layering: Layering, placed: Sequence[Placed]) -> Array:
    """The facts of entities that several layers have are merged once, and then mapped as any others."""

    def save(folder: Path) -> None:
        append_array(folder / "merged", layering.merge(layering.twins.heads), MERGED)

    def load(folder: Path) -> Array:
        return read_array(folder / "merged", MERGED).reshape(len(layering.twins.heads))

    rows = hashlib.sha256(np.concatenate([*layering.twins.all_rows(), layering.removed]).data).hexdigest()
    made_from = [rows, *(each.layer.fingerprint for each in placed)]
    return Shelf(part.address.home, "merged-facts", _MERGES_KEPT).get(made_from, save, load)


def _from_the_top(parts: Sequence[StackedKb]) -> dict[BuiltKb, StackedKb]:
    """The default's additions lie over its Wikipedia as well as its gazetteer."""
    additions = {part.added.built: part for part in parts if part.address.built_in and part.added.built}
    ordered: dict[BuiltKb, StackedKb] = {}
    for part in parts:
        if part.address.in_default:
            ordered |= additions
        ordered |= dict.fromkeys(part.folders, part)
    return ordered


def _labels(parts: Sequence[StackedKb]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for label in (part.address.label for part in parts):
        seen[label] += 1
        yield label if seen[label] == 1 else f"{label}-{seen[label]}"


def _removed_rows(part: StackedKb) -> Array:
    """A removed entity stays as an outside one. Otherwise its mentions would go to its namesakes."""
    if not part.added.removed:
        return np.zeros(0, np.int64)
    built = part.built.space(part.address.label)
    entities = np.array([row for row in map(built.find, part.added.removed) if row is not None], np.int64)
    return np.append(entities, built.layering.twins.followers(entities)[0])


def _removed_from_default(placed: Sequence[Placed], twins: Twins) -> Array:
    """From its Wikipedia and its gazetteer, by the id of either. Otherwise the other would answer for it."""
    ids = {key for each in placed if each.part.address.built_in for key in each.part.added.removed}
    below = [
        each
        for each in placed
        if each.part.address.in_default or (each.part.address.built_in and each.folder is each.part.built)
    ]
    found = [each.start + row for each in below for row in map(each.layer.find, ids) if row is not None]
    entities = twins.head(np.array(found, np.int64))
    rows = np.append(entities, twins.followers(entities)[0])
    return np.concatenate(
        [rows[(rows >= each.start) & (rows < each.start + len(each.layer))] for each in below]
    )


def _amendments(part: StackedKb, additions: Layer) -> JoinedPairs:
    def align() -> JoinedPairs:
        return JoinedPairs(as_pairs(amendments(additions, part.built.space(part.address.label))))

    return _kept(part, [additions.fingerprint, part.built.manifest.tables], align, is_quick=True)


def _twins(upper: Placed, lower: Placed) -> JoinedPairs:
    same_kb = upper.part is lower.part

    def align() -> JoinedPairs:
        task = f"Aligning {upper.part.address.name} with {lower.part.address.name}, once only"
        with shown(is_slow=min(len(upper.layer), len(lower.layer)) > _WORTH_A_WORD) as progress:
            return twins_between(upper.layer, lower.layer, task, progress, same_kb=same_kb)

    is_quick = upper.is_additions or lower.is_additions
    return _kept(
        upper.part,
        [upper.layer.fingerprint, lower.layer.fingerprint, same_kb],
        align,
        is_quick=is_quick,
    )


def _apart(own: Placed, placed: Sequence[Placed]) -> Array:
    def find() -> JoinedPairs:
        layers = [(each.layer, each.start, each.label) for each in placed]
        return JoinedPairs(as_pairs(parted_by(own.layer, own.start, layers)))

    made_from = ["apart", own.start, *((each.layer.fingerprint, each.label) for each in placed)]
    return _kept(own.part, made_from, find, is_quick=True).said


def _kept(
    part: StackedKb, made_from: Sequence[object], align: Callable[[], JoinedPairs], *, is_quick: bool
) -> JoinedPairs:
    def save(folder: Path) -> None:
        save_archive(folder / "pairs.npz", "list of twins", {}, align()._asdict())

    def load(folder: Path) -> JoinedPairs:
        return JoinedPairs(**load_archive(folder / "pairs.npz", "list of twins")[1])

    # What is quick to find also changes often, as additions do, and must not push out the alignments that took long.
    shelf = Shelf(part.address.home, "twins-of-additions" if is_quick else "twins", _ALIGNMENTS_KEPT)
    return shelf.get([EDITION, *made_from], save, load)
