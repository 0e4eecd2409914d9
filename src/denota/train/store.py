"""A recipe's examples and their tables, kept on disk so that only what a change touches is worked out again.

Each file is named by a digest of all that it was made from, so a stale one is never found: the syntax trees of its
modules and their imports, the package's data, the libraries' versions, the KBs and their joins, and the part's arguments.

WORK/store/PRESET/PART/ has the `examples`, the spans and candidates that were `retrieved`, and a Parquet file for each
feature group. A later group has only the rows that the draft keeps, so it is computed again when the draft changes.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from denota.errors import DenotaError
from denota.models.archive import load_archive, save_archive
from denota.models.scorers import Forest, Table, scorer_arrays, stored_scorer
from denota.pipeline.draft import Cut
from denota.pipeline.registry import GROUPS
from denota.pipeline.settings import Settings
from denota.support.arrays import Array
from denota.support.files import replacing
from denota.support.progress import Progress
from denota.support.workers import Workers
from denota.train import learners
from denota.train.cases import Case
from denota.train.data import Data
from denota.train.parts import RecipePart
from denota.train.recording import recorded, replayed
from denota.train.stages import Stage, stage
from denota.train.staleness import code_digest, digest, module_digest
from denota.train.tables import maker_of, tabulate


@dataclass(frozen=True)
class Store:
    """A `Source` for `fit`. With `keep_draft`, the last draft serves though the examples or features have changed."""

    folder: Path
    parts: Mapping[str, RecipePart]
    settings: Settings
    workers: Workers = Workers()  # noqa: RUF009 (it is frozen)
    keep_draft: bool = False

    def tables(
        self, names: Sequence[str], progress: Progress, cuts: Sequence[Cut] | None = None
    ) -> list[dict[str, Table]]:
        wanted = [
            _PartTables(self.folder / name, part, self.settings, names, cuts[at] if cuts else None)
            for at, (name, part) in enumerate(self.parts.items())
        ]
        stale = [each for each in wanted if each.missing()]
        done = self.workers.map(_PartTables.update, stale)
        for number, each in enumerate(stale):
            progress.update(f"Computing features: {each.folder.name}", number / len(stale))
            next(done)
            if each.missing():
                raise DenotaError("Denota's code changed while it was training. Start again.")
        if stale:
            progress.note(f"Computed features for {len(stale)} of {len(wanted)} parts.")
        return [{name: _StoredTable(each.file(name)) for name in names} for each in wanted]

    def draft(self, data: Callable[[], Data], progress: Progress) -> Stage:
        if self.keep_draft and (last := next(self.folder.glob("draft.*.npz"), None)):
            progress.note("The stored draft is kept. Train without --keep-draft before shipping the model.")
            return _load_draft(last)
        rows = data()
        arrays = (each.data for each in (rows.rows, rows.labels, rows.weights, rows.folds))
        file = self.folder / f"draft.{digest(code_digest(learners.draft, stage), rows.features, *arrays)}.npz"
        if not file.exists():
            _save_draft(stage(learners.draft, rows), file)
            _remove_others(file)
        return _load_draft(file)


@dataclass(frozen=True)
class _PartTables:
    """Some of one part's tables."""

    folder: Path
    part: RecipePart
    settings: Settings
    names: Sequence[str]
    cut: Cut | None

    def __reduce__(self) -> tuple[object, ...]:
        """A worker makes its own digests, of the code that it runs."""
        return _PartTables, (self.folder, self.part, self.settings, self.names, self.cut)

    @cached_property
    def _of_cases(self) -> str:
        # No other setting has a say in which spans and candidates a text has.
        method = self.settings.name, "parts" in self.settings.groups
        return digest(self.folder.name, self.part.digest(), method, code_digest(recorded))

    @cached_property
    def _of_cut(self) -> str:
        return digest(self.cut.probability.data, self.cut.stays.data) if self.cut else ""

    def file(self, name: str) -> Path:
        features = list(GROUPS[name].features) if name in GROUPS else None
        code = code_digest(maker_of(name)), module_digest(tabulate)
        made_from = digest(self._of_cases, self._of_cut, code, features)
        return self.folder / f"{name}.{made_from}.parquet"

    def missing(self) -> list[str]:
        return [name for name in self.names if not self.file(name).exists()]

    def update(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, table in tabulate(self._cases(), self.missing(), self.cut).items():
            with replacing(self.file(name)) as temporary, temporary.open("wb") as file:
                pq.write_table(pa.table(dict(table)), file, compression="zstd")
            _remove_others(self.file(name))

    def _cases(self) -> Iterator[Case]:
        examples = self.part.made(self.folder.name)
        files = (
            self.folder / f"examples.{self._of_cases}.parquet",
            self.folder / f"retrieved.{self._of_cases}.npz",
        )
        yield from (replayed if all(map(Path.exists, files)) else recorded)(examples, self.settings, *files)
        for file in files:
            _remove_others(file)


class _StoredTable(Mapping[str, Array]):
    """A column is read when it is asked for, since all the parts' would not fit in memory beside the fitting."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._path, self._metadata = path, pq.read_metadata(file)
        self._names: list[str] = self._metadata.schema.names

    def __getitem__(self, name: str) -> Array:
        if name not in self._names:
            raise KeyError(name)
        with self._path.open("rb") as file:
            table = pq.ParquetFile(file, metadata=self._metadata).read([name], use_threads=False)
        column: Array = table[name].to_numpy()
        return column

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _remove_others(file: Path) -> None:
    """Its earlier versions."""
    for other in set(file.parent.glob(f"{file.stem.rpartition('.')[0]}.*{file.suffix}")) - {file}:
        other.unlink()


def _save_draft(draft: Stage, path: Path) -> None:
    forests = [draft.whole, *draft.without]
    arrays = {
        name: each for at, own in enumerate(forests) for name, each in scorer_arrays(own, f"{at}.").items()
    }
    save_archive(path, "draft", {"features": draft.whole.features, "forests": len(forests)}, arrays)


def _load_draft(path: Path) -> Stage:
    header, arrays = load_archive(path, "draft")
    whole, *without = (
        stored_scorer(Forest, header["features"], arrays, f"{at}.") for at in range(header["forests"])
    )
    return Stage(whole, without)
