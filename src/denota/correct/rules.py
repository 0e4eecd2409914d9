"""A list of corrections, indexed by what each is about."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from denota.correct.row import IGNORE, Correction, is_cluster
from denota.text.normalize import fold

_WORD = re.compile(r"\w+")


class Names:
    """Corrections that hold wherever their `name` is a mention's text or its answer."""

    def __init__(self, rows: Iterable[Correction]) -> None:
        self._by_text: dict[str, list[Correction]] = defaultdict(list)
        self._by_id: dict[str, list[Correction]] = defaultdict(list)
        self._by_first_word: dict[str, dict[str, Correction]] = defaultdict(dict)
        for row in rows:
            self._by_text[text_key(row.name)].append(row)
            self._by_id[row.name].append(row)
            if (word := _WORD.match(row.name)) and is_sought(row):
                self._by_first_word[word[0]][row.name] = row

    def about(self, text: str, ids: Iterable[str]) -> list[Correction]:
        """The weakest first. A row for `NGO` and one for `Ngo` each keep their own mentions."""
        if not self._by_id:
            return []
        spelt = self._by_text.get(text_key(text), [])
        alike = [row for row in spelt if row.name.isupper() == text.isupper()]
        rows = {row.number: row for each in ids for row in self._by_id.get(each, ())}
        rows |= {row.number: row for row in alike}
        return [*(row for row in spelt if row.number not in rows), *map(rows.__getitem__, sorted(rows))]

    def written_in(self, text: str) -> Iterator[tuple[int, int, Correction]]:
        """Where each name stands just as it is spelt, whether or not it was recognised."""
        for word in _WORD.finditer(text) if self._by_first_word else ():
            for name, row in self._by_first_word.get(word[0], {}).items():
                if found := spelling(name).match(text, word.start()):
                    yield *found.span(), row


class Corrections:
    def __init__(self, rows: Iterable[Correction] = ()) -> None:
        self.rows = sorted(rows, key=lambda row: row.number)
        self.everywhere = Names(row for row in self.rows if row.document is None)
        self.by_document: dict[str, list[Correction]] = defaultdict(list)
        self._onward: dict[str, Correction] = {}
        for row in self.rows:
            if row.document is not None:
                self.by_document[row.document].append(row)
            elif row.target:
                self._redirect(row, row.target)
        self._describing: dict[str, list[Correction]] = defaultdict(list)
        for row in self.rows:
            if (row.type or row.label or row.description) and (described := self._described_by(row)):
                self._describing[described].append(row)

    def _redirect(self, row: Correction, target: str) -> None:
        """A row that closes a circle overrules the one that led away from its target."""
        self._onward[row.name], reached = row, target
        while reached != row.name and reached in self._onward:
            reached = self._onward[reached].target or ""
        if reached == row.name:
            del self._onward[target]

    def answer(self, row: Correction) -> str | None:
        """The row's target, or what other rows make of that."""
        after = row.number if row.document is None else math.inf
        return row.target and self.now(row.target, after)

    def now(self, entity_id: str, after: float = 0) -> str:
        """A merged cluster is gone for good. An entity is not, so only rows later than `after` lead on from it."""
        while (row := self._onward.get(entity_id)) and (is_cluster(entity_id) or row.number > after):
            entity_id, after = row.target or entity_id, max(after, row.number)
        return entity_id

    def describing(self, entity_id: str) -> list[Correction]:
        """The rows that give it a type, a label or a description, in all its mentions."""
        return self._describing.get(entity_id, [])

    def said_of(self, cluster: str, spellings: Iterable[str]) -> tuple[str | None, str | None]:
        """The label and the description of an unknown, from the rows for its id or for one of its names."""
        named = (row for name in spellings for row in self.everywhere.about(name, ()) if row.entity is None)
        rows = sorted([*self.describing(cluster), *named], key=lambda row: -row.number)
        label, description = (
            next(filter(None, (getattr(row, field) for row in rows)), None)
            for field in ("label", "description")
        )
        return label, description

    def _described_by(self, row: Correction) -> str | None:
        if row.entity is None:
            return self.now(row.name) if is_cluster(row.name) else None
        answer = self.answer(row)
        return answer if answer and is_cluster(answer) else None


def is_sought(row: Correction) -> bool:
    """Whether the row says that its words are a name, even where none was recognised."""
    says_so = row.document is not None or row.entity is not None
    return says_so and row.entity != IGNORE and not is_cluster(row.name)


def text_key(text: str) -> str:
    return fold(text) or text.strip()


def spelling(name: str) -> re.Pattern[str]:
    """Matches whole words, even across a line's end."""
    words = r"\s+".join(map(re.escape, name.split()))
    return re.compile(rf"(?<!\w){words}(?!\w)")
