"""Link a collection of any size: in worker processes, and through a file, so that memory holds no text."""

import json
import os
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from denota.documents import Document, LinkedDocument
from denota.formats.read.inputs import Pending
from denota.linker import Linker
from denota.pipeline.tables import Unknown
from denota.resolve.cluster.clusterer import Clusterer
from denota.resolve.cluster.documents import cluster_all, with_clusters
from denota.run.reading import placed_message
from denota.run.spool import Spool
from denota.run.texts import Result, each_or_its_error, is_own_fault
from denota.support.batching import in_batches
from denota.support.files import fingerprint
from denota.support.workers import Workers
from denota.text.languages import all_languages


@dataclass(frozen=True)
class LinkerOptions:
    """How to make a run's linker, in a form that can be sent to a worker."""

    arguments: tuple[tuple[str, Any], ...]
    # A cluster's workers outlive a run, and the next must not get a linker that misses what changed in between.
    run: str = field(default_factory=lambda: os.urandom(8).hex())

    @classmethod
    def of(cls, **arguments: Any) -> "LinkerOptions":
        return cls(tuple(arguments.items()))


def identity(linker: Linker, recipe: LinkerOptions, files: list[Path], reading: list[Any]) -> list[Any]:
    """Everything that a run's results depend on. A file's name, as it was given, is its document's id."""
    package = Path(__file__).parent.parent
    code = sorted(path for pattern in ("*.py", "*.npz", "*.toml") for path in package.rglob(pattern))
    recognizers = [each.recognizer_path for each in all_languages()]
    parts, wikipedias = linker.stacks.parts, linker.stacks.wikipedias.values()
    stamps = map(
        fingerprint,
        [*code, *recognizers, *(path for part in parts for path in part.address.made_for()), *files],
    )
    kbs = [*(part.built.manifest.tables for part in parts), *(each.revision() for each in wikipedias)]
    return [recipe.arguments, reading, kbs, files, *stamps]


@lru_cache(2)
def linker_for(recipe: LinkerOptions) -> Linker:
    return Linker(**dict(recipe.arguments))


def link_lines(
    inputs: Iterable[Pending], recipe: LinkerOptions, workers: Workers, *, together: bool
) -> Iterator[bytes]:
    """A line of JSON for each input, in order: its language, its NILs and the document, or why it was refused."""
    tasks = (
        in_batches(inputs, attrgetter("size"))
        if together or workers.executor
        else ([each] for each in inputs)
    )
    for lines in workers.map(partial(_link_task, recipe), tasks):
        yield from lines


def _link_task(recipe: LinkerOptions, task: list[Pending]) -> list[bytes]:
    read = each_or_its_error(lambda pending: pending.read(), task)
    linked = iter(linker_for(recipe).link_batch([each for each in read if isinstance(each, Document)]))
    return [
        _line(pending, each if isinstance(each, Exception) else next(linked)).encode() + b"\n"
        for pending, each in zip(task, read, strict=True)
    ]


def _line(pending: Pending, result: Result) -> str:
    if not isinstance(result, Exception):
        document, unknowns = result
        return f"{json.dumps([document.lang, unknowns])}\t{json.dumps(document.to_dict())}"
    if not is_own_fault(result):
        raise result
    return json.dumps(placed_message(pending.where, result)) + "\t"


def _parsed(
    lines: Iterable[bytes], refuse: Callable[[str], None]
) -> Iterator[tuple[str, list[Unknown], bytes]]:
    for line in lines:
        head, _, document = line.partition(b"\t")
        said = json.loads(head)
        if isinstance(said, str):
            refuse(said)
        else:
            lang, unknowns = said
            yield lang, [Unknown(*each) for each in unknowns], document


def streamed(lines: Iterable[bytes], method: str, refuse: Callable[[str], None]) -> Iterator[LinkedDocument]:
    """Each document as soon as it is linked, clustered on its own."""
    for _, unknowns, document in _parsed(lines, refuse):
        yield from cluster_all([(LinkedDocument.from_dict(json.loads(document)), unknowns)], method)


def clustered(
    lines: Iterable[bytes], spool: Spool, method: str, refuse: Callable[[str], None]
) -> Iterator[LinkedDocument]:
    """Clusters are only known after the last document, so `lines` must pass through `spool`."""
    clusterer, tickets = Clusterer(method), array("I")
    for lang, unknowns, _ in _parsed(lines, refuse):
        tickets.extend(clusterer.add(unknowns, lang))
    clusters = clusterer.clusters()
    following = (clusters[ticket] for ticket in tickets)
    for line in spool.lines():
        if (document := line.partition(b"\t")[2]).strip():
            yield with_clusters(LinkedDocument.from_dict(json.loads(document)), following)
