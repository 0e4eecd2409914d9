"""Which shards a build has finished, so that the same command can go on from there."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from denota.build.options import BuildOptions
from denota.build.shards import SCHEMAS, Shard, shard_path
from denota.build.sources.chunks import CHUNK_BYTES
from denota.build.sources.records import Source
from denota.kb.folder import FORMAT
from denota.support.files import fingerprint, replacing, sync
from denota.text.terms import text_hash

_EXAMPLES_KEPT = 5


@dataclass
class MappedSource:
    """The map stage of one source."""

    identity: list[Any]
    shards: int = 0
    finished: bool = False
    skipped: int = 0
    examples: list[str] = field(default_factory=list)  # of what was skipped


class Journal:
    """A shard counts only once the journal names it, whatever files there are."""

    def __init__(self, folder: Path, sources: Sequence[Source], options: BuildOptions) -> None:
        self.folder, self._path = folder, folder / "journal.json"
        folder.mkdir(exist_ok=True)
        # All that a shard's content depends on.
        shaping = [
            version("denota"),
            FORMAT,
            text_hash(str(SCHEMAS)),
            CHUNK_BYTES,
            options.lang,
            "minhash" in options.indexes,
        ]
        self.steps = [
            MappedSource([*shaping, source.name, *map(fingerprint, [*source.files, *source.depends_on])])
            for source in sources
        ]
        earlier = (
            [MappedSource(**step) for step in json.loads(self._path.read_bytes())]
            if self._path.exists()
            else []
        )
        for at, (step, before) in enumerate(zip(self.steps, earlier, strict=False)):
            if step.identity != before.identity:
                break
            self.steps[at] = before
        self.discarded = sum(step.shards for step in earlier) - self.shards
        self._save()
        for path in folder.glob("*.parquet"):
            if int(path.name.partition(".")[0]) >= self.shards:
                path.unlink()

    @property
    def shards(self) -> int:
        return sum(step.shards for step in self.steps)

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self.folder.glob("*.parquet"))

    def record(self, step: MappedSource, shard: Shard) -> None:
        for table, parquet in shard.tables.items():
            path = shard_path(self.folder, shard.number, table)
            path.write_bytes(parquet)
            sync(path)
        step.shards += 1
        step.skipped += len(shard.skipped)
        step.examples = [*step.examples, *(f"{each.name} ({each.reason})" for each in shard.skipped)][
            :_EXAMPLES_KEPT
        ]
        self._save()

    def finish(self, step: MappedSource) -> None:
        step.finished = True
        self._save()

    def forget(self) -> None:
        self._path.unlink()

    def _save(self) -> None:
        with replacing(self._path) as temporary:
            temporary.write_text(json.dumps([asdict(step) for step in self.steps]), encoding="utf-8")
