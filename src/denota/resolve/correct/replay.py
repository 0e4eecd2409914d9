"""Take one mention through its corrections, in the order in which they were made."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from denota.resolve.correct.row import IGNORE, NAME, Correction, is_cluster
from denota.resolve.correct.rules import Corrections, Said, Scope, said_by


@dataclass
class Replay:
    """What the rows so far have made of a mention."""

    corrections: Corrections
    ids_of: Callable[[str], Sequence[str]]  # all the ids of an answer, and none if nothing has it
    answer: str  # an id, or IGNORE
    ids: Sequence[str]
    decided: Correction | None = None  # the row that gave the answer
    typed: Correction | None = None  # the row that gave the mention a type of its own
    obeyed: list[Correction] = field(default_factory=list)  # all that were about it
    is_certain: bool = False
    is_held: bool = False  # It starts as an unknown, though the linker gave it another answer.
    _said: Said = field(default_factory=dict)  # of its entity, by way of this mention
    # Of the entities that it left along with all their mentions.
    _merged_ids: set[str] = field(default_factory=set)
    _is_decided_here: bool = False  # by a row for its document
    _before_ignored: str = ""

    def run(self, by_text: Iterable[Correction], scopes: Sequence[Scope]) -> None:
        """A row that names an id is for the mentions that have that answer when its turn comes."""
        waiting = {row.number: row for row in by_text}
        text_rows, turn = set(waiting), 0
        while True:
            by_id = (row for scope in scopes for row in scope.about_ids(self.ids))
            waiting |= {row.number: row for row in by_id if row.number > turn}
            if not waiting:
                return
            row = waiting.pop(turn := min(waiting))
            is_by_id = turn not in text_rows
            # A table's later row for the same id replaces its earlier one.
            is_said_again = row.every is None and row.target and row.name in self._merged_ids
            if not row.not_same_as and (not is_by_id or row.name in self.ids or is_said_again):
                self._obey(row, is_by_id)

    @property
    def said(self) -> Said:
        """What holds of its entity."""
        found = [self._said, *map(self.corrections.said_of, self.ids)]
        return dict(
            sorted((each for said in found for each in said.items()), key=lambda each: each[1].number)
        )

    def _obey(self, row: Correction, is_by_id: bool) -> None:
        # A table's row for all documents gives way to those for one.
        gives_way = row.document is None and row.every is None
        is_merge = is_by_id and is_cluster(row.name)
        if row.entity == NAME and self.answer == IGNORE:
            self._move(self._before_ignored, is_by_id=False)
        elif row.target and (is_merge or not (gives_way and self._is_decided_here)):
            self._decide(row, is_by_id, is_merge)
        if not row.target and not is_by_id:
            self._said |= said_by(row)
        if row.type and not (gives_way and self.typed and self.typed.document is not None):
            is_of_entity = is_by_id and row.document is None and not row.target
            self.typed = None if is_of_entity else row
        self.obeyed.append(row)

    def _decide(self, row: Correction, is_by_id: bool, is_merge: bool) -> None:
        answer = self.corrections.answer(row) or ""
        # An unknown that was merged away takes back a mention of its own.
        answer = row.target if not is_by_id and row.target in self._merged_ids else answer
        if answer == IGNORE or self.ids_of(answer):
            self._move(answer, is_by_id)
            self.decided = row
            self._is_decided_here = row.document is not None or (is_merge and self._is_decided_here)
            # That two unknowns are one says nothing of whether the KB has them.
            self.is_certain |= not (is_merge and is_cluster(answer))

    def _move(self, answer: str, is_by_id: bool) -> None:
        self._merged_ids = self._merged_ids | {*self.ids} if is_by_id else set()
        if answer == IGNORE and self.answer != IGNORE:
            self._before_ignored = self.answer
        if answer not in self.ids:
            self._said = {}
        self.answer, self.ids = answer, () if answer == IGNORE else self.ids_of(answer)
