"""Labelled columns: cells, and the KB that they are matched to."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from denota.kb.additions import Entry
from denota.kb.layering import Layering
from denota.kb.space import Space
from denota.names.parse import parse
from denota.resolve.match.candidates import Cell
from denota.text.dates import Life
from denota.text.normalize import name_key
from denota.train.matching.messes import Messer
from denota.train.matching.neighbours import Neighbours
from denota.train.matching.people import given_names
from denota.train.matching.places import PlaceCells
from denota.train.matching.things import Thing
from denota.train.matching.wording import is_east_asian, without_legal_form
from denota.train.memory_list import MemoryList

_BY_ALIAS = 0.8
_NEIGHBOURS = 0.18


@dataclass(frozen=True)
class Column:
    kb: Space
    cells: list[Cell]
    answers: list[int]  # -1 where the KB lacks it
    is_list: bool


class ColumnMaker:
    def __init__(self, lang: str, towns: Sequence[str], chance: random.Random) -> None:
        self._lang, self._towns, self._chance, self._messer = lang, towns, chance, Messer(lang, chance)
        self._given = [name.title() for name in sorted(set.union(*given_names()))]

    def written(self, thing: Thing) -> str:
        if thing.aliases and self._chance.random() < _BY_ALIAS:
            alias = self._chance.choice(thing.aliases)
            # Old redirects have lost their capitals.
            is_acronym = alias.isalpha() and len(alias) <= len(parse(thing.name).parts)
            return alias.upper() if is_acronym else self._messer.cell(alias, thing.type, care=0.85)
        return self._messer.cell(thing.name, thing.type, care=0.1, is_transliterated=thing.is_transliterated)

    def against_list(self, things: list[Thing], count: int) -> Column:
        """Some of the things make the list, and the cells are of all."""
        chance, roll = self._chance, self._chance.random
        has_homes, has_lives, is_inverted, has_popularity = (roll() < odds for odds in (0.25, 0.1, 0.15, 0.1))
        if has_homes or has_lives or has_popularity:
            things = things + chance.sample(
                things, len(things) // 6
            )  # namesakes, which only that tells apart
        chance.shuffle(things)
        listed, has_types = max(round(len(things) * chance.uniform(0.5, 0.9)), 1), roll() < 0.6
        homes = chance.choices(chance.sample(self._towns, 40), k=len(things))
        lives = [Life(born := chance.randint(1750, 1950), born + chance.randint(30, 90)) for _ in things]
        demand = [chance.lognormvariate(0, 1.5) if has_popularity else 1.0 for _ in things]
        entries: list[Entry] = []
        for row, thing in enumerate(things[:listed]):
            given, _, family = thing.name.rpartition(" ")
            name = f"{family}, {given}" if is_inverted and given and thing.type == "PER" else thing.name
            entries.append(
                {"id": str(row), "name": name, "type": thing.type if has_types else None}
                | ({"contexts": [homes[row]]} if has_homes else {})
                | ({"name": f"{name} ({lives[row]})", "life": lives[row]} if has_lives else {})
                | ({"popularity": demand[row]} if has_popularity else {})
            )
        strangers = [
            Cell(name, (chance.choice(homes),) * has_homes)
            for name in self._neighbours(things, listed, round(count * _NEIGHBOURS))
        ]
        weights = [each * (4 if thing.aliases else 1) for each, thing in zip(demand, things, strict=True)]
        rows, cells = chance.choices(range(len(things)), weights, k=count), []
        for row in rows:
            name, context = self.written(things[row]), []
            if has_homes and roll() < 0.85:
                context.append(homes[row] if roll() < 0.92 else chance.choice(homes))
            if has_lives and roll() < 0.3:
                name += f" ({lives[row]})"
            elif has_lives and roll() < 0.6:
                context.append(str((lives[row].born or 0) + chance.choice([0, chance.randint(15, 50)])))
            elif context and roll() < 0.15:
                name += chance.choice([" ({})", ", {}", " - {}"]).format(context.pop())
            cells.append(Cell(name, tuple(context)))
        kb = Space(Layering([MemoryList(entries, self._lang)]))
        return Column(
            kb,
            cells + strangers,
            [row if row < listed else -1 for row in rows] + [-1] * len(strangers),
            is_list=True,
        )

    def _neighbours(self, things: list[Thing], listed: int, count: int) -> Iterator[str]:
        """Cells that are named nearly as a listed thing is, and are in no list."""
        makers = {
            kind: Neighbours([each for each in things if each.type == kind], self._lang, self._chance)
            for kind in {each.type for each in things}
        }
        taken = {name_key(name) for each in things for name in (each.name, *each.aliases)}
        # Many people share an East Asian name but for a letter, and many firms are named after a family.
        weights = [3 if each.type == "PER" and is_east_asian(each.name) else 1 for each in things[:listed]]
        for thing in self._chance.choices(things[:listed], weights, k=count):
            is_family_firm = thing.type == "ORG" and len(parse(thing.name, "ORG").core) == 1
            if is_family_firm and self._chance.random() < 0.5:
                other: Thing | None = Thing(
                    f"{self._chance.choice(self._given)} {without_legal_form(thing.name)}", "PER"
                )
            else:
                other = makers[thing.type].of(thing)
            if other:
                cell = self._messer.cell(other.name, other.type, care=0.7)
                if name_key(other.name) not in taken and _identity(cell) != _identity(thing.name):
                    yield cell

    def against_wiki(
        self, kb: Space, things: Sequence[Thing], strangers: Sequence[Thing], count: int
    ) -> Column:
        """The wiki is the first layer. The famous come up most."""
        chance, cells = self._chance, []
        drawn = chance.choices(
            things, [(thing.fame + 0.05) ** 1.05 * (3 if thing.type else 1) for thing in things], k=count
        )
        for thing in drawn:
            name = (
                self.written(thing)
                if chance.random() < 0.3
                else self._messer.cell(thing.name, thing.type, care=0.45)
            )
            words = [
                word for word in thing.description.split()[2:25] if len(word) > 4 and word not in thing.name
            ]
            cells.append(Cell(name, (chance.choice(words),) if words and chance.random() < 0.2 else ()))
        answers = kb.layering.entities_of(
            kb.layering.layers[0], np.array([thing.row for thing in drawn])
        ).tolist()
        return self._with_strangers(Column(kb, cells, answers, is_list=False), strangers)

    def against_places(self, kb: Space, places: PlaceCells, strangers: Sequence[Thing], count: int) -> Column:
        """The gazetteer is the last layer."""
        cells, rows = zip(*islice(places.labelled(self._messer, self._towns), count), strict=True)
        entities = kb.layering.entities_of(kb.layering.layers[-1], np.maximum(rows, 0))
        answers = np.where(np.array(rows) < 0, -1, entities).tolist()
        return self._with_strangers(Column(kb, list(cells), answers, is_list=False), strangers)

    def _with_strangers(self, column: Column, strangers: Sequence[Thing]) -> Column:
        cells = [
            Cell(
                self._messer.cell(thing.name, thing.type, care=0.5),
                (self._chance.choice(self._towns),) * (self._chance.random() < 0.2),
            )
            for thing in strangers
        ]
        return Column(column.kb, column.cells + cells, column.answers + [-1] * len(cells), is_list=False)


def _identity(name: str) -> str:
    return "".join(part.meaning for part in parse(name, "PER").core)
