"""Any sequence of the explorer's decisions, undos, new batches and relinks leaves what a simple model says."""

import random
import re
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from denota import Document, Linker
from denota.collection.collecting import Collector
from denota.collection.correcting import decide, undo_corrections
from denota.collection.database import opened, value
from denota.collection.linking import Linking
from denota.formats.read.containers.opening import Held
from denota.resolve.cluster.ids import cluster_id
from denota.run.reading import Read
from denota.support.progress import Progress

PRIVATE = ["Maria Okafor", "Rui Brandt", "Helena Vasques", "Tomas Lindqvist"]
NAMES = [*PRIVATE, "Neil Armstrong", "NASA", "Houston", "Dallas"]
MISSED = "zorblatt"
UNKNOWN_OF = {name: cluster_id(name.lower().replace(" ", "")) for name in [*PRIVATE, MISSED]}


@dataclass
class Decision:
    row: dict
    places: list  # each is (), (document,) or (document, start, end)
    answer: str | None  # with the id that NIL made
    before_fame: bool  # made while no KB had the private people's names

    def covers(self, place, text, answer):
        if self.row["every"] == "entity":
            return self.row["name"] == answer
        return self.row["name"] == text and any(place[: len(each)] == each for each in self.places)

    def identifies(self, unknown):
        says_who = self.row.keys() & {"entity", "label", "description", "not_same_as"}
        return says_who and unknown in (self.row["name"], self.answer, self.row.get("not_same_as"))

    def finds(self, place):
        says_so = self.answer != "IGNORE" and (self.answer or self.places != [()])
        return self.row["every"] == "name" and says_so and self.covers(place, MISSED, None)


def expected(place, text, answer, decisions, was_unknown):
    """The mention's answer and its own type, from the linker's answer and the decisions in their order."""
    unknown, kind, ignored = UNKNOWN_OF.get(text), None, None
    known_by_name = any(
        each.before_fame and unknown in (each.row["name"], each.answer, each.row.get("not_same_as"))
        for each in decisions
    )
    unknown = unknown if was_unknown or known_by_name else None
    if unknown and any(each.identifies(unknown) for each in decisions):
        answer = unknown
    for each in decisions:
        # An unknown's type follows its mentions to the namesake that took them.
        if not (each.covers(place, text, answer) or each.covers(place, text, unknown)):
            continue
        if each.answer == "NAME":
            answer = ignored if answer == "IGNORE" else answer
        elif each.answer:
            answer, ignored, unknown = each.answer, ignored if answer == "IGNORE" else answer, None
        if "type" in each.row:
            kind = each.row["type"] if each.row["every"] == "name" else None
    return answer, kind


class Trial:
    """A corrected collection, and an uncorrected twin that tells what the linker answers."""

    def __init__(self, stack, chance, linkers):
        self.chance, self.linkers, self.kb = chance, linkers, next(iter(linkers))
        self.database, self.twin = (stack.enter_context(opened(Path(name), create=True)) for name in "ab")
        self.texts, self.decisions, self.seen_before_fame = {}, {}, set()
        self.relink()

    @property
    def is_before_fame(self):
        return self.kb == next(iter(self.linkers))

    def collectors(self):
        for database in self.database, self.twin:
            Linking([str(self.kb)]).save(database)
            yield Collector(database, self.linkers[self.kb], pytest.fail)

    def relink(self):
        self.kb = self.chance.choice(list(self.linkers)) if self.texts else self.kb
        for collector in self.collectors():
            collector.relink(Progress())

    def add_batch(self):
        key = f"d{len(self.texts)}"
        text = self.texts[key] = "{} met {}, and {} sold a {} to {}.".format(
            *self.chance.choices(NAMES, k=3), MISSED, self.chance.choice(NAMES)
        )
        spans = [found.span() for found in re.finditer("|".join(NAMES), text)]
        for collector in self.collectors():
            collector.add([Read(Held("batch", b""), key, Document(text, key, "en", spans))])

    def undo(self):
        if self.decisions:
            number = self.chance.choice(list(self.decisions))
            undo_corrections(self.database, self.linkers[self.kb], [number])
            del self.decisions[number]

    def decide(self):
        choice, shown = self.chance.choice, self.mentions(self.database)
        if not shown:
            return
        ids = sorted({each[1] for each in shown.values()})
        place = choice(list(shown))
        text, entity, *_ = shown[place]
        answer = choice([{"entity": each} for each in ("NIL", "IGNORE", choice(ids), choice(ids), entity)])
        answer = choice([answer, answer, {"type": choice(["PER", "ORG", "MISC"])}])
        if self.chance.random() < 0.15:
            place = choice(
                [each for each, own in self.places().items() if own == MISSED or each not in shown]
            )
            text, answer = self.places()[place], {"entity": "NAME", "type": "ORG"}
        alike = [each for each in shown if shown[each][0] == text]
        row, places = (
            {"name": text, "every": "name", **answer},
            choice([[()], [place[:1]], [place], [place, *alike[:2]]]),
        )
        if answer.get("entity") != "NAME" and self.chance.random() < 0.45:
            others = [each for each in ids if each != entity and each.startswith("NIL")]
            said = [
                {"label": choice(["Ana", "Bea", "NONE"])},
                {"description": choice(["Baker", "Judge", "NONE"])},
            ]
            said += [{"not_same_as": choice(others)}] if others else []
            answer = choice([answer, choice(said)]) if entity.startswith("NIL") else answer
            row, places = {"name": entity, "every": "entity", **answer}, [()]
        rows = [row | dict(zip(("document", "start", "end"), each, strict=False)) for each in places]
        (number,) = decide(self.database, self.linkers[self.kb], rows).numbers
        made = value(self.database, "SELECT new_id FROM corrections WHERE number = ?", number)
        assert made not in ids
        self.decisions[number] = Decision(row, places, made or row.get("entity"), self.is_before_fame)

    def places(self):
        found = (
            (key, each)
            for key, text in self.texts.items()
            for each in re.finditer("|".join([*NAMES, MISSED]), text)
        )
        return {(key, *each.span()): each[0] for key, each in found}

    @staticmethod
    def mentions(database):
        query = 'SELECT document, start, "end", text, entity, type FROM linked ORDER BY 1, 2'
        return {row[:3]: row[3:] for row in database.execute(query)}

    def check(self):
        self.seen_before_fame |= {*self.texts} if self.is_before_fame else set()
        decisions, of_linker, shown = (
            list(self.decisions.values()),
            self.mentions(self.twin),
            self.mentions(self.database),
        )
        for place, text in self.places().items():
            if text == MISSED and not any(each.finds(place) for each in decisions):
                assert place not in shown
                continue
            answer = of_linker[place][1] if text != MISSED else UNKNOWN_OF[MISSED]
            answer, kind = expected(place, text, answer, decisions, place[0] in self.seen_before_fame)
            assert shown.get(place, (text, "IGNORE"))[:2] == (text, answer), (place, decisions)
            assert answer == "IGNORE" or kind in (None, shown[place][2]), (place, decisions)
        query = "SELECT id, name, description, type FROM entities WHERE mentions"
        for entity, name, description, kind in self.database.execute(query).fetchall():
            said = {
                key: cell
                for each in decisions
                if each.row["name"] == entity and each.row["every"] == "entity"
                for key, cell in each.row.items()
            }
            assert (
                name == said["label"] if said.get("label", "NONE") != "NONE" else name not in ("Ana", "Bea")
            )
            assert (description or "NONE") == said.get("description", description or "NONE")
            if not any(each.row["every"] == "name" and "type" in each.row for each in decisions):
                assert kind == said.get("type", kind), (entity, decisions)
        assert value(self.database, "SELECT count(*) FROM corrections") == len(decisions)


@pytest.fixture(scope="module")
def linkers(example_kb, famous_kb):
    return {folder: Linker(folder) for folder in (example_kb.folder, famous_kb)}


@pytest.mark.parametrize("seed", range(6))
def test_what_was_decided_holds(seed, linkers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance = random.Random(seed)
    with ExitStack() as stack:
        trial = Trial(stack, chance, linkers)
        steps = [trial.decide, trial.undo, trial.add_batch, trial.relink]
        for step in [trial.add_batch] * 2 + chance.choices(steps, [5, 2, 1, 1], k=70):
            step()
            trial.check()
        while trial.decisions:
            trial.undo()
        assert trial.mentions(trial.database) == trial.mentions(trial.twin)
        assert {each[1] for each in trial.mentions(trial.twin).values()} & {*PRIVATE} or trial.is_before_fame
