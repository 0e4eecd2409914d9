"""Make up the list that a user might have: some of a wiki's entities, and crowds of namesakes."""

import math
import random
from collections.abc import Iterable

import numpy as np

from denota.kb.additions import Entry
from denota.kb.implied import base_name
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, type_name
from denota.text.languages import language
from denota.text.normalize import fold, name_key

_LARGEST_CROWD = 60
_RIVALS = 24


class ListMaker:
    """One list's entries are all written in one manner."""

    def __init__(self, wiki: KnowledgeBase, chance: random.Random) -> None:
        self._wiki, self._chance = wiki, chance
        self._has_types, self._has_popularity = chance.random() < 0.65, chance.random() < 0.35
        self._most_words = chance.choice([0, 6, 12, 12, 20, 20, 30, 30, 45, 45])

    def entry(self, entity: int) -> Entry:
        card, facts = self._wiki.card(entity), self._wiki.facts(np.array([entity]))[0]
        kind = type_name(facts["type"])
        name = base_name(card["name"], kind)
        own = set(fold(name).split())  # which would give it away among made-up namesakes
        words = [word for word in card.get("description", "").split() if fold(word) not in own]
        entry = {
            "id": str(entity),
            "name": name,
            "aliases": [alias for alias in card.get("aliases", ())[:4] if self._chance.random() < 0.3],
            "type": kind if self._has_types else None,
            "description": " ".join(words[: self._chance.randint(self._most_words // 2, self._most_words)]),
        }
        popularity = (int(facts["links"]) + 1) * self._chance.lognormvariate(0, 1)
        return entry | {"popularity": popularity} if self._has_popularity else entry

    def rivals(self, names: Iterable[str], share: float) -> list[int]:
        """Some of the other entities that have these names, or nearly."""
        own = list(map(name_key, names))
        keys = [
            each
            for key, near in zip(own, self._wiki.keys_near(own, 2, 1), strict=True)
            for each in (key, *near)
        ]
        found = dict.fromkeys(row for key in keys for row in self._wiki.named(key)[:_RIVALS, ENTITY].tolist())
        chosen = np.array([row for row in found if self._chance.random() < share], np.int64)
        return list(chosen[~self._wiki.facts(chosen)["outside"]].tolist())

    def strangers(self, count: int) -> list[Entry]:
        """The first rows of a wiki are its articles."""
        rows = (self._chance.randrange(self._wiki.counts["texts"]) for _ in range(count))
        return [self.entry(row) | {"id": "stranger"} for row in rows]

    def namesakes(self, entry: Entry) -> list[Entry]:
        """Others of just the same name, whom only their descriptions and popularity tell apart."""
        same = {field: entry[field] for field in ("name", "type", "aliases")}
        return [stranger | same for stranger in self._crowd()]

    def named_after(self, name: str) -> list[Entry]:
        """People whose surname it is, firms that start with it, or bodies and things that are of it."""
        kind, form = self._chance.choice(
            [("PER", "{first} {name}"), ("ORG", "{name} {last}"), (None, "{last} {of} {name}")]
        )
        particles = sorted(language(self._wiki.stems).particles)
        crowd: list[Entry] = []
        for stranger in self._crowd():
            words = [word for word in stranger["name"].split() if word.istitle()] or ["New"]
            own = form.format(
                name=name, first=words[0], last=" ".join(words[-2:]), of=self._chance.choice(particles)
            )
            crowd.append(stranger | {"name": own, "type": kind if self._has_types else None, "aliases": []})
        return crowd

    def _crowd(self) -> list[Entry]:
        return self.strangers(round(math.exp(self._chance.uniform(0, math.log(_LARGEST_CROWD)))))
