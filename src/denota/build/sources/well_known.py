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
_PART = "~"  # before a name that mostly means something else, as a club's town does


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
        other_names = row.other_names.split("|") if row.other_names else []
        # Under the name "Diana, Princess of Wales", she would take every Diana.
        is_styled = row.type == "PER" and ", " in row.title
        yield Record(
            row.title,
            other_names[0] if is_styled else row.title,
            page_id=number,
            type=row.type,
            kind=row.kind or None,
            qid=row.qid or None,
            text=row.description,
        )
        main_name, links = without_qualifier(row.title), _LINKS[row.popularity]
        kind = NameKind.TITLE if main_name == row.title else NameKind.BASE
        yield SideName(row.title, main_name, kind, links=links)
        for name in other_names:
            if name.startswith(_PART):
                yield SideName(row.title, name.removeprefix(_PART), NameKind.PART)
            else:
                yield SideName(row.title, name, NameKind.ALIAS, links=links // 2)
