"""Link a collection of any size: in worker processes, and through a file, so that memory holds no text."""

import json
import os
from array import array
from collections.abc import Callable, Generator, Iterable, Iterator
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
from denota.run.runner import Runner
from denota.run.spool import Spool
from denota.run.texts import Result, each_or_its_error, is_own_fault
from denota.support.files import fingerprint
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


def identity(linker: Linker, options: LinkerOptions, files: list[Path], reading: list[Any]) -> list[Any]:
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
    return [options.arguments, reading, kbs, files, *stamps]


@lru_cache(2)
def linker_for(options: LinkerOptions) -> Linker:
    return Linker(**dict(options.arguments))


def link_lines(
    inputs: Iterable[Pending], options: LinkerOptions, runner: Runner
) -> Generator[bytes, None, None]:
    """A line of JSON for each input, in order: its language, its NILs and the document, or why it was refused."""
    return runner.run(partial(_link_task, options), inputs, attrgetter("size"))


def _link_task(options: LinkerOptions, task: list[Pending]) -> list[bytes | Exception]:
    read = each_or_its_error(lambda pending: pending.read(), task)
    linked = iter(linker_for(options).link_batch([each for each in read if isinstance(each, Document)]))
    return [
        _line(pending, each if isinstance(each, Exception) else next(linked))
        for pending, each in zip(task, read, strict=True)
    ]


def _line(pending: Pending, result: Result) -> bytes | Exception:
    if not isinstance(result, Exception):
        document, unknowns = result
        return f"{json.dumps([document.lang, unknowns])}\t{json.dumps(document.to_dict())}\n".encode()
    return (
        f"{json.dumps(placed_message(pending.where, result))}\t\n".encode()
        if is_own_fault(result)
        else result
    )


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
