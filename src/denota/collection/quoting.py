"""The sentence that holds a mention, as evidence."""

from functools import lru_cache, partial
from typing import NamedTuple

from denota.collection.database import Database, value

_MARGIN = 300  # characters, beyond which a sentence is cut
_TEXTS_REMEMBERED = 32


class Quotation(NamedTuple):
    before: str
    named: str
    after: str

    def __str__(self) -> str:
        return " ".join("".join(self).split())


class Quoter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._text = lru_cache(_TEXTS_REMEMBERED)(
            partial(value, database, "SELECT text FROM texts WHERE rowid = ?")
        )

    def quote(self, document: int, start: int, end: int) -> Quotation:
        query = (
            'SELECT start, "end" FROM sentences WHERE document = ? AND start <= ? ORDER BY start DESC LIMIT 1'
        )
        first, last = self._database.execute(query, (document, start)).fetchone() or (start, end)
        text = self._text(document)
        from_, to = around(text, start, end, _MARGIN)
        before, after = text[max(first, from_) : start], text[end : min(last, to)]
        return Quotation("… " * (from_ > first) + before, text[start:end], after + " …" * (to < last))


def around(text: str, start: int, end: int, margin: int) -> tuple[int, int]:
    """To whole words."""
    first, last = max(start - margin, 0), min(end + margin, len(text))
    if first:
        first = text.find(" ", first, start) + 1 or first
    if last < len(text):
        last = max(text.rfind(" ", end, last), end)
    return first, last
