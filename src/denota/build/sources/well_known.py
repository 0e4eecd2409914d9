"""The well-known people and organisations that ship with Denota, as a small Wikipedia without its texts."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from denota.build.sources.records import Item, Record, SideName, Source, batched
from denota.kb.schema import NameKind
from denota.text.normalize import without_qualifier

TABLE = Path(__file__).with_name("well_known.tsv")
# The linker knows fame as links. These are about what a page of each popularity has in the wikis that it learned from.
_LINKS = {"1": 3, "2": 6, "3": 15, "4": 50, "5": 200}


class WellKnown(NamedTuple):
    title: str
    type: str
    kind: str
    popularity: str
    qid: str
    description: str
    other_names: str = ""


def well_known() -> list[WellKnown]:
    lines = TABLE.read_text(encoding="utf-8").splitlines()
    return [WellKnown(*line.split("\t")) for line in lines if not line.startswith("#")]


def well_known_source() -> Source:
    rows = well_known()
    return Source(
        "the well-known names",
        lambda: batched(_items(rows), 3 * len(rows)),
        likely_lang="en",
        url_prefix="https://en.wikipedia.org/wiki/",
    )


def _items(rows: list[WellKnown]) -> Iterator[Item]:
    for number, row in enumerate(rows, 1):
        yield Record(
            row.title,
            row.title,
            page_id=number,
            type=row.type,
            kind=row.kind or None,
            qid=row.qid or None,
            text=row.description,
        )
        yield SideName(row.title, without_qualifier(row.title), links=_LINKS[row.popularity])
        for name in filter(None, row.other_names.split("|")):
            yield SideName(row.title, name, NameKind.ALIAS, links=_LINKS[row.popularity] // 2)
