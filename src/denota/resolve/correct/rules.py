"""A list of corrections, indexed by what each is about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from denota.resolve.correct.row import IGNORE, NIL, Correction, UnknownName, is_cluster
from denota.text.normalize import fold

DESCRIBING = ("type", "label", "description")
Said = dict[str, Correction]
"""The last row that gave an entity each of `DESCRIBING`."""

_WORD = re.compile(r"\w+")


class Scope:
    """The rows for all documents, or those for the whole of one."""

    def __init__(self, rows: Iterable[Correction]) -> None:
        self._by_text: dict[str, list[Correction]] = defaultdict(list)
        self._by_id: dict[str, list[Correction]] = defaultdict(list)
        # By their words. The start of a longer name has an entry too, which may be empty.
        self._sought: dict[tuple[str, ...], set[str]] = {}
        for row in rows:
            if row.every != "entity":
                self._by_text[text_key(row.name)].append(row)
            if row.every != "name":
                self._by_id[row.name].append(row)
            if is_sought(row) and _WORD.match(row.name):
                words = tuple(_WORD.findall(row.name))
                for length in range(1, len(words) + 1):
                    self._sought.setdefault(words[:length], set())
                self._sought[words].add(row.name)

    def about_text(self, text: str) -> list[Correction]:
        """A row for `NGO` and one for `Ngo` each keep their own mentions."""
        rows = self._by_text.get(text_key(text), []) if self._by_text else []
        has_own_answer = any(row.target and row.name.isupper() == text.isupper() for row in rows)
        return [
            row for row in rows if row.name.isupper() == text.isupper() or not (row.target and has_own_answer)
        ]

    def about_ids(self, ids: Iterable[str]) -> list[Correction]:
        return [row for each in ids for row in self._by_id.get(each, ())]

    def written_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Where each name stands just as it is spelt, whether or not it was recognised."""
        words = list(_WORD.finditer(text)) if self._sought else []
        for first, first_word in enumerate(words):
            so_far: tuple[str, ...] = ()
            for at in range(first, len(words)):
                so_far += (words[at][0],)
                if so_far not in self._sought:
                    break
                for name in sorted(self._sought[so_far]):
                    if found := spelling(name).match(text, first_word.start()):
                        yield *found.span(), name


class Corrections:
    def __init__(self, rows: Iterable[Correction] = ()) -> None:
        self.rows = sorted(rows, key=lambda row: row.number)
        self.numbered = {row.number: row for row in self.rows}
        self.everywhere = Scope(row for row in self.rows if row.document is None)
        self.by_document: dict[str, list[Correction]] = defaultdict(list)
        # The unknowns that the user has identified, each with the first row that did. No KB takes their mentions.
        self.held: dict[str, Correction] = {}
        self.unknown_names: dict[str, UnknownName] = {}  # by `text_key`
        self.unknown_types: dict[str, str] = {}
        self._answers: dict[int, str] = {}
        self._onward: dict[str, str] = {}
        self._said: dict[str, Said] = defaultdict(dict)
        for row in self.rows:
            if row.document is not None:
                self.by_document[row.document].append(row)
            if row.target:
                self._note_answer(row, row.target)
            self._note_description(row)
            self._note_unknowns(row)

    def answer(self, row: Correction) -> str | None:
        """The row's target. For a table's row, an unknown that was merged before means where it went."""
        return self._answers.get(row.number)

    def now(self, entity_id: str) -> str:
        """Where all its mentions were sent."""
        return [entity_id, *self._way_from(entity_id)][-1]

    def said_of(self, entity_id: str) -> Said:
        return self._said.get(entity_id, {})

    def described_otherwise(self, other: "Corrections") -> list[str]:
        """The ids of which the two lists do not say the same."""

        def numbers(said: Said) -> dict[str, int]:
            return {field: row.number for field, row in said.items()}

        ids = {*self._said, *other._said}
        return [each for each in ids if numbers(self.said_of(each)) != numbers(other.said_of(each))]

    def _way_from(self, entity_id: str) -> Iterator[str]:
        while entity_id := self._onward.get(entity_id, ""):
            yield entity_id

    def _note_answer(self, row: Correction, target: str) -> None:
        moves_all = row.document is None and row.every != "name"
        way = [target, *self._way_from(target)]
        if moves_all and row.name in way:
            # A row that closes a circle overrules the one that led away from its target.
            self._onward.pop(target, None)
        elif row.every is None and row.entity != NIL:
            target = next((each for each in way if not is_cluster(each)), way[-1])
        self._answers[row.number] = target
        if moves_all and target != row.name:
            self._onward[row.name] = target
            # A merge leaves its target's name and type as they are, and only fills a gap.
            if description := self.said_of(row.name).get("description"):
                self._said[target].setdefault("description", description)

    def _note_description(self, row: Correction) -> None:
        if answer := self.answer(row):
            described = answer if is_cluster(answer) else None
        elif is_cluster(row.name):
            described = row.name if row.every else self.now(row.name)
        else:
            described = row.name if row.every != "name" and row.document is None else None
        if described and (said := said_by(row)):
            self._said[described] |= said

    def _note_unknowns(self, row: Correction) -> None:
        for each in row.unknown_names:
            self.unknown_types.setdefault(each.cluster, each.type)
            if each.name:
                self.unknown_names.setdefault(text_key(each.name), each)
        for cluster in identified_by(row):
            self.held.setdefault(cluster, row)


def said_by(row: Correction) -> Said:
    """A type for one document is that of its mentions there, and not the entity's."""
    fields = DESCRIBING if row.document is None else ("label", "description")
    return {field: row for field in fields if getattr(row, field)}


def identified_by(row: Correction) -> list[str]:
    """The unknowns of which the row says who they are or are not. A type says neither."""
    if row.label or row.description or row.not_same_as:
        ids = [*row.ids, *(each.cluster for each in row.unknown_names)]
    elif row.target:
        ids = row.ids if row.document is None else [row.target]
    else:
        ids = []
    return list(filter(is_cluster, ids))


def is_sought(row: Correction) -> bool:
    """Whether the row says that its words are a name, even where none was recognised."""
    says_so = row.document is not None or row.entity is not None
    return says_so and row.entity != IGNORE and row.every != "entity" and not is_cluster(row.name)


def text_key(text: str) -> str:
    return fold(text) or text.strip()


def spelling(name: str) -> re.Pattern[str]:
    """Matches whole words, even across a line's end."""
    words = r"\s+".join(map(re.escape, name.split()))
    return re.compile(rf"(?<!\w){words}(?!\w)")
