"""Link a collection of any size: in worker processes, and through a file, so that memory holds no text."""

import json
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from denota.documents import LinkedDocument
from denota.errors import DenotaError
from denota.files import fingerprint
from denota.formats.inputs import Pending
from denota.kb.additions import ADDITIONS_FILE
from denota.learn.archive import SHIPPED
from denota.link.cluster import Clusterer
from denota.link.unknown import Unknown
from denota.linker import Linker, with_clusters
from denota.parallel import Workers
from denota.spool import Spool

_CHARACTERS_PER_TASK = 30_000

Options = tuple[tuple[str, Any], ...]
"""A `Linker`'s arguments, in a form that can be sent to a worker and remembered there."""


def linker_options(**arguments: Any) -> Options:
    return tuple(arguments.items())


def identity(linker: Linker, options: Options, files: Iterable[Path], reading: list[Any]) -> list[Any]:
    """Everything that a run's results depend on."""
    home = linker.kb.home
    made = [home / ADDITIONS_FILE, *sorted(home.glob("models/*")), *sorted(SHIPPED.iterdir())]
    return [options, reading, linker.kb.manifest.tables, *map(fingerprint, [*made, *files])]


@cache
def linker_for(options: Options) -> Linker:
    return Linker(**dict(options))


def link_lines(inputs: Iterable[Pending], options: Options, workers: Workers) -> Iterator[bytes]:
    """A line of JSON for each input, in order: the document and its NILs, or why it was refused."""
    tasks = _tasks(inputs) if workers.executor else ([pending] for pending in inputs)
    for lines in workers.map(partial(_link_task, options), tasks):
        yield from lines


def _tasks(inputs: Iterable[Pending]) -> Iterator[list[Pending]]:
    task: list[Pending] = []
    size = 0
    for pending in inputs:
        task.append(pending)
        size += pending.size + 500
        if size >= _CHARACTERS_PER_TASK:
            yield task
            task, size = [], 0
    if task:
        yield task


def _link_task(options: Options, task: list[Pending]) -> list[bytes]:
    linker = linker_for(options)
    lines = []
    for pending in task:
        try:
            document, unknowns = linker.link_unclustered(pending.read())
            line = f"{json.dumps(unknowns)}\t{json.dumps(document.to_dict())}"
        except DenotaError as error:
            message = str(error)
            line = json.dumps(message if pending.where in message else f"{pending.where}: {message}") + "\t"
        lines.append(line.encode() + b"\n")
    return lines


def _parsed(lines: Iterable[bytes], refuse: Callable[[str], None]) -> Iterator[tuple[list[Unknown], bytes]]:
    for line in lines:
        head, _, document = line.partition(b"\t")
        unknowns = json.loads(head)
        if isinstance(unknowns, str):
            refuse(unknowns)
        else:
            yield [Unknown(*each) for each in unknowns], document


def streamed(lines: Iterable[bytes], method: str, refuse: Callable[[str], None]) -> Iterator[LinkedDocument]:
    """Each document as soon as it is linked, with clusters of its own."""
    used = 0
    for unknowns, document in _parsed(lines, refuse):
        clusterer = Clusterer(method)
        tickets = clusterer.add(unknowns)
        clusters = clusterer.clusters(first=used + 1)
        used += len(set(clusters))
        yield with_clusters(LinkedDocument.from_dict(json.loads(document)), [clusters[t] for t in tickets])


def clustered(
    lines: Iterable[bytes], spool: Spool, method: str, refuse: Callable[[str], None]
) -> Iterator[LinkedDocument]:
    """Clusters are only known after the last document, so `lines` must pass through `spool`."""
    clusterer, tickets = Clusterer(method), array("I")
    for unknowns, _ in _parsed(lines, refuse):
        tickets.extend(clusterer.add(unknowns))
    clusters = clusterer.clusters()
    following = (clusters[ticket] for ticket in tickets)
    for line in spool.lines():
        if (document := line.partition(b"\t")[2]).strip():
            yield with_clusters(LinkedDocument.from_dict(json.loads(document)), following)
