"""The one shape that every source hands to a build."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from denota.kb.schema import Level

LAYERS = ("list", "wiki", "tac", "places")
"""A build makes a layer of each kind of source that it is given, in this order, so that the user's ids win."""


class Link(NamedTuple):
    """A link from outside the running text, such as an infobox, has offsets of -1."""

    target: str
    anchor: str
    start: int = -1
    end: int = -1


@dataclass(slots=True)
class Record:
    """An entity, or a page that only leads to entities: a redirect or a disambiguation page."""

    id: str
    name: str
    page_id: int | None = None
    redirect: str | None = None
    disambiguation: bool = False
    maybe_disambiguation: bool = False  # by a weak sign, which counts only where page_props is silent
    from_list: bool = False  # and so without link counts
    type: str | None = None
    kind: str | None = None  # where its description alone would not tell
    text: str = ""
    description: str | None = None
    links: Sequence[Link] = ()
    aliases: Sequence[tuple[str, int]] = ()  # with their NameKind
    url: str | None = None
    qid: str | None = None
    image: str | None = None
    lat: float | None = None
    lon: float | None = None
    population: float | None = None
    area: float | None = None
    popularity: float | None = None
    same_as: Sequence[str] = ()
    not_same_as: Sequence[str] = ()
    contexts: Sequence[str] = ()
    heading: str | None = None  # how a list writes the name, where that is not how texts do
    life: Sequence[int | None] | None = None  # the years of its birth and its death
    columns: str | None = None  # a list's other ones, as JSON
    parent: str | None = None
    level: int = Level.NONE


@dataclass(slots=True)
class Fact:
    """What a side file says about the record with this id."""

    id: str
    type: str | None = None
    qid: str | None = None
    image: str | None = None
    lat: float | None = None
    lon: float | None = None
    population: float | None = None
    area: float | None = None
    parent_qid: str | None = None
    subset_id: str | None = None  # With any of these, only the entities that have one are answers, and by it.


@dataclass(slots=True)
class SideName:
    """A name from a side file: an alias, or an anchor of an outside dictionary with its weight."""

    id: str
    name: str
    kinds: int = 0
    external: int = 0
    links: int = 0  # with this name, from pages that are not at hand


@dataclass(slots=True)
class Skipped:
    """A page that could not be read."""

    name: str
    reason: str


@dataclass(slots=True)
class Rows:
    """Many rows of one of a shard's tables, as an Arrow table. A wiki's own tables have too many for an object each."""

    table: str
    columns: Any


Item = Record | Fact | SideName | Rows | Skipped


@dataclass(frozen=True)
class SourceBatch:
    """A unit of work for one worker. `read` can be pickled, and needs no access to the source's files."""

    read: Callable[[], Iterable[Item]]
    progress: float  # the share of its source that is read when this batch is


@dataclass(frozen=True)
class Source:
    name: str
    batches: Callable[[], Iterator[SourceBatch]]
    files: Sequence[Path] = ()
    lang: str | None = None
    url_prefix: str | None = None
    is_wikipedia: bool = False  # by its own word. A dump that names no address gets Wikipedia's all the same.
    likely_lang: str | None = None  # a guess, which gives way to any other source's language
    layer: str = "wiki"  # one of LAYERS
    warning: str | None = None  # what the user should know before it is read
    depends_on: Sequence[Path] = ()  # other sources' files that have a part in its records


def batched(items: Iterable[Item], expected: int, size: int = 20_000) -> Iterator[SourceBatch]:
    """Batches of items that need no further parsing."""
    remaining = iter(items)
    done = 0
    while chunk := tuple(islice(remaining, size)):
        done += len(chunk)
        yield SourceBatch(partial(iter, chunk), min(1.0, done / expected))
