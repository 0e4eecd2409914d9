"""Find the spellings in a collection that may be entries of the user's lists, whatever they were linked to.

A spelling is compared with the lists once, by its name alone, as `match` does it. The view `near_misses` then leaves
out the mentions that were linked to that entry, or that the user has decided.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from denota.collection.database import Database, column, save_setting, setting, value, writing
from denota.collection.writer import Writer
from denota.kb.layering import Layering
from denota.kb.space import Space
from denota.linker import Linker
from denota.resolve.correct.rules import text_key
from denota.resolve.match.candidates import Cell
from denota.resolve.match.matcher import Matcher
from denota.resolve.match.model import shipped_matcher
from denota.run.runner import Runner
from denota.support.pieces import in_pieces

LEAST_PROBABILITY = 0.25
_SCREENED_WITH = "screened with"
_AT_ONCE = 2000


class _Lists:
    """Each list stands alone, so that no famous namesake in another layer hides an entry."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker

    @cached_property
    def _matchers(self) -> list[tuple[Matcher, Space]]:
        return [
            (Matcher(Space(Layering([each.layer])), shipped_matcher()), stack.kb)
            for stack in self._linker.stacks.as_named.values()
            for each in stack.placed
            if each.is_list
        ]

    def __call__(self, spellings: list[str]) -> list[tuple[str, str, float]]:
        """Each spelling with the id of an entry that it may be, and how likely that is."""
        with self._linker.stacks.blaming_damage():
            return [each for matcher, kb in self._matchers for each in _alike(spellings, matcher, kb)]


def _alike(spellings: list[str], matcher: Matcher, kb: Space) -> Iterator[tuple[str, str, float]]:
    layer = matcher.finder.kb
    for spelling, ranking in zip(spellings, matcher.rank(list(map(Cell, spellings))), strict=True):
        # Namesakes share the probability, and each of them is worth a look.
        chances = [chance for _, chance in ranking]
        for row, chance in ranking:
            if (alone := chance / (chance + max(1 - sum(chances), 1e-6))) >= LEAST_PROBABILITY:
                yield (
                    spelling,
                    kb.id(int(kb.layering.entities_of(layer, np.array([row]))[0])),
                    round(alone, 3),
                )


def screen(database: Database, linker: Linker, stamp: str, runner: Runner) -> None:
    """The spellings that are new, or all if the KBs have changed. After a kill, it goes on where it was."""
    if setting(database, _SCREENED_WITH) != stamp:
        with writing(database):
            database.execute("DELETE FROM resemblances")
            database.execute("UPDATE names SET screened = 0 WHERE screened")
            save_setting(database, _SCREENED_WITH, stamp)
    if not any(each.is_list for stack in linker.stacks.as_named.values() for each in stack.placed):
        return
    spellings = column(database, "SELECT min(name) FROM names WHERE NOT screened GROUP BY folded")
    pieces = [list(each) for each in in_pieces(spellings, _AT_ONCE)]
    for piece, found in zip(
        pieces, (runner if pieces[1:] else Runner()).map(_Lists(linker), pieces), strict=True
    ):
        with writing(database):
            writer = Writer(database, linker, stamp)
            for spelling, entry_id, probability in found:
                folded = text_key(spelling)
                # Another program may have removed its documents meanwhile.
                is_there = value(database, "SELECT 1 FROM names WHERE folded = ?", folded)
                if is_there and (entry := writer.entities.of_kb(entry_id, linker.stacks.lang)):
                    query = "REPLACE INTO resemblances VALUES (?, ?, ?)"
                    database.execute(query, (folded, entry, probability))
            writer.settle()
            marks = [(text_key(each),) for each in piece]
            database.executemany("UPDATE names SET screened = 1 WHERE folded = ?", marks)
