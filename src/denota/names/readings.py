"""The ways to read a cell or a list's name, which may hold more than the name."""

import re
from functools import lru_cache
from typing import NamedTuple

from denota.names.headings import natural_order, read_heading
from denota.names.parse import parse
from denota.names.parts import Tag
from denota.text.normalize import CleanText, fold

_LAST_ASIDE = re.compile(r"\s*(?:[(\[]([^()\[\]]*)[)\]]?|(?:,| [-–—/]) (.*))\s*$")


class NameReading(NamedTuple):
    text: str
    aside: str | None = None  # that was cut from it


@lru_cache(20_000)
def readings(written: str) -> tuple[NameReading, ...]:
    """The whole in its natural order, any trading name in it, and the name without its aside."""
    text = CleanText(written).text
    (name, life), parsed = read_heading(text), parse(text)
    if natural := uninverted(name):
        text = f"{natural} ({life})" if life else natural
    return *map(NameReading, [text, *parsed.trading_names]), *filter(None, [_without_aside(name)])


def uninverted(name: str) -> str | None:
    """Its natural order, unless the comma only sets off a legal form or an agent."""
    natural = natural_order(name)
    return None if natural and (parse(name).meanings(Tag.LEGAL_FORM) or parse(name).care_of) else natural


def known_forms(name: str) -> list[str]:
    """Of a name in a KB. Only one with a bracket is also taken without its aside."""
    return [text for text, aside in readings(name) if aside is None or "(" in name]


def _without_aside(name: str) -> NameReading | None:
    """As in `Paris, Texas` and `Mercury (band)`. `Jr.` and `Ltd` are no asides."""
    found = _LAST_ASIDE.search(name)
    if not found or not fold(head := name[: found.start()]):
        return None
    whole, cut = (
        [part for part in parse(each.replace(",", " ")).core if not part.is_ordinal] for each in (name, head)
    )
    return NameReading(head, found[1] or found[2] or "") if len(whole) > len(cut) else None
