"""Link a collection of any size: in worker processes, and through a file, so that memory holds no text."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import IO, Any

from denota.documents import LinkedDocument
from denota.errors import DenotaError
from denota.formats.inputs import Pending
from denota.link.cluster import Clusterer
from denota.link.unknown import Unknown
from denota.linker import Linker, with_clusters
from denota.parallel import Workers

_CHARACTERS_PER_TASK = 30_000

Options = tuple[tuple[str, Any], ...]
"""A `Linker`'s arguments, in a form that can be sent to a worker and remembered there."""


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


def clustered(
    lines: Iterable[bytes], spool: IO[bytes], clusterer: Clusterer, refuse: Callable[[str], None]
) -> Iterator[LinkedDocument]:
    """Clusters are only known after the last document, so the documents wait in `spool`."""
    for line in lines:
        head, _, document = line.partition(b"\t")
        unknowns = json.loads(head)
        if isinstance(unknowns, str):
            refuse(unknowns)
        else:
            tickets = clusterer.add([Unknown(*each) for each in unknowns])
            spool.write(json.dumps(tickets).encode() + b"\t" + document)
    clusters = clusterer.clusters()
    spool.seek(0)
    for line in spool:
        head, _, document = line.partition(b"\t")
        yield with_clusters(
            LinkedDocument.from_dict(json.loads(document)), [clusters[t] for t in json.loads(head)]
        )
