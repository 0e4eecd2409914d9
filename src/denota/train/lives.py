"""Make up life dates for a list's entries, and a date for a text about some of them."""

import random
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from denota.documents import Document
from denota.kb.additions import Entry
from denota.text.dates import Life, years_in

_DOCUMENT_DATED = 0.6
# Texts also speak of the dead.
_REMEMBERED = 0.15
_UNBORN = 0.12
_UNDATED, _OPEN_ENDED = 0.15, 0.15


@dataclass(frozen=True)
class Dated:
    document: Document
    entries: list[Entry]
    unborn: set[str]  # the ids of those that the text cannot mean after all


def with_dates(
    document: Document, entries: Sequence[Entry], meant: Container[str], chance: random.Random
) -> Dated:
    years, date = years_in(document.text), None
    if not years or chance.random() < _DOCUMENT_DATED:
        date = max(years, default=chance.randint(1700, 2020)) + round(chance.expovariate(0.4))
        document = replace(document, extra={"date": str(date)})
    dated, unborn = [], set()
    for entry in entries:
        year, length = chance.choice([*years, *filter(None, [date])]), chance.randint(35, 92)
        if entry["id"] not in meant:
            born = year + chance.randint(-190, 70)
        elif date and chance.random() < _UNBORN:
            born = date + chance.randint(1, 70)
            unborn.add(entry["id"])
        elif chance.random() < _REMEMBERED:
            born = year - length - round(chance.expovariate(1 / 40))
        else:
            born = year - round(chance.triangular(8, length, min(40, length)))
        life = Life(born, None if chance.random() < _OPEN_ENDED else born + length)
        is_dated = entry["id"] in unborn or chance.random() > _UNDATED
        dated.append(entry | {"life": life} if is_dated else entry)
    return Dated(document, dated, unborn)
