"""Draws clubs, firms and other named things: a KB's own, and towns' names put to that use."""

import random
import re
from collections import defaultdict
from functools import cached_property

from denota.kb.implied import base_name
from denota.kb.schema import ENTITY
from denota.text.lexicon import Lexicon
from denota.text.normalize import fold, name_key
from denota.train.examples import GoldAnswer
from denota.train.generation.fillers import UNKNOWN, Census, Filler, Pool, Unfilled, made_up
from denota.train.generation.frames import Frames
from denota.train.generation.places import Places

ROLES = frozenset({"club", "firm", "org", "thing"})
_FROM_KB = 0.7
_CLUB_TOWN = 20_000
_LIKE_A_FIRM = 2  # of the lexicon's four steps
_NAMED_LIKE_A_PLACE = 4


class Bodies:
    def __init__(
        self, places: Places, census: Census, frames: Frames, lexicon: Lexicon, chance: random.Random
    ) -> None:
        self._places, self._census, self._lexicon, self._chance = places, census, lexicon, chance
        self._kb, self._lang = places.atlas.kb, places.atlas.lang
        self._club_words, self._firm_words = set(frames.club_words.split()), set(frames.firm_words.split())

    def draw(self, role: str, countries: tuple[str, ...]) -> Filler:
        if role == "thing":
            return self._things.draw(self._chance)
        pool = self._organisations[role]
        if role == "org" or (pool and self._chance.random() < _FROM_KB):
            return pool.draw(self._chance)
        if role == "club":
            return self.club_of(
                self._places.draw("city" if self._chance.random() < 0.8 else "town", countries)
            )
        is_like_a_firm = self._towns_like_firms and self._chance.random() < 0.65
        name = self._towns_like_firms.draw(self._chance) if is_like_a_firm else self._places.draw("town").text
        if not name.isalpha() or name.lower() in self._lang.stop_words:
            raise Unfilled
        return made_up(self._kb, name, "ORG")

    def club_of(self, town: Filler) -> Filler:
        if town.text.count(" ") > 1:
            raise Unfilled
        return self._clubs.get(town.text, (None, 0))[0] or made_up(self._kb, town.text, "ORG")

    @cached_property
    def _towns_like_firms(self) -> Pool[str]:
        """Those whose names the language's texts use as they use organisations'."""
        atlas = self._places.atlas
        rows = atlas.rows[(atlas.sizes > 10_000) & (atlas.sizes < 300_000)]
        titles = dict.fromkeys(title.title() for title in self._kb.titles(rows) if title.isalpha())
        words = {title: self._lexicon.word(title) for title in titles}
        names = [
            title
            for title, word in words.items()
            if word.coarse and word.organisation >= max(_LIKE_A_FIRM, word.place, word.person)
        ]
        return Pool(names, [1] * len(names))

    def _entities(self, kind: str) -> list[tuple[Filler, float, list[str]]]:
        """Those that their name chiefly means, each with its fame and the words that describe it."""
        found, census = [], self._census.of_type(kind)
        for row, fame in zip(census.rows.tolist(), census.fame.tolist(), strict=True):
            card = self._kb.card(row)
            name = base_name(card["name"], kind)
            if name[0].isupper() and name.count(" ") < 5:
                words = fold(f"{card['name']} {card.get('description', '')[:160]}").split()
                found.append((Filler(name, kind, GoldAnswer(row)), fame, words))
        return found

    @cached_property
    def _all_organisations(self) -> list[tuple[Filler, float, list[str]]]:
        return self._entities("ORG")

    @cached_property
    def _things(self) -> Pool[Filler]:
        """Works and events, whose names are written with capitals throughout."""
        things = [
            (thing, fame)
            for thing, fame, _ in self._entities("MISC")
            if " " in thing.text and not thing.text.split()[-1].islower() and self._is_first(thing)
        ]
        return Pool([thing for thing, _ in things], [fame**0.5 for _, fame in things])

    @cached_property
    def _clubs(self) -> dict[str, tuple[Filler, float]]:
        """By the name without its `F.C.`, each with its fame."""
        rivals = defaultdict(list)
        for club, fame, _ in self._all_organisations:
            words = club.text.split()
            own = [word for word in words if word.replace(".", "") not in self._club_words]
            name = re.sub(r"^(?:[a-z]+ )+", "", " ".join(own))
            if not (
                0 < len(own) < len(words) and name in club.text and name.istitle() and name.count(" ") < 3
            ):
                continue
            # A bare `Club` is as often a night club's.
            is_sure = len(words) - len(own) > 1 or any(word.isupper() for word in words if word not in own)
            town = self._places.atlas.meant_by(name) if own[0][0].isupper() else None
            if is_sure or (town is not None and self._places.atlas.place(town).size >= _CLUB_TOWN):
                rivals[name].append((fame, club.answer))
        clubs = {}
        for name, found in rivals.items():
            fame, answer = max(found, key=lambda each: each[0])
            is_clear = fame > 0.7 * sum(each for each, _ in found)
            clubs[name] = Filler(name, "ORG", answer if is_clear else UNKNOWN), fame
        return clubs

    @cached_property
    def _organisations(self) -> dict[str, Pool[Filler]]:
        found: dict[str, list[tuple[Filler, float]]] = {
            "club": [*self._clubs.values()],
            "firm": [],
            "org": [],
        }
        for body, fame, words in self._all_organisations:
            if not self._is_first(body):
                continue
            found["org"].append((body, fame))
            if not self._firm_words.isdisjoint(words):
                *own, last = body.text.split()
                name = (
                    " ".join(own).rstrip(",")
                    if own and name_key(last) in self._lang.legal_forms
                    else body.text
                )
                found["firm"].append((Filler(name, "ORG", body.answer), fame * (3 if " " not in name else 1)))
        return {
            role: Pool([body for body, _ in each], [self._weight(*body) for body in each])
            for role, each in found.items()
        }

    def _weight(self, body: Filler, fame: float) -> float:
        rows = self._kb.named(name_key(body.text))[:4, ENTITY].tolist()
        is_hard = any(row in self._places.atlas for row in rows) or body.text.endswith("'s")
        return float(fame**0.8 * (_NAMED_LIKE_A_PLACE if is_hard else 1))

    def _is_first(self, body: Filler) -> bool:
        """Among the bearers of its name that are no places."""
        rows = self._kb.named(name_key(body.text))[:, ENTITY].tolist()
        return next((row for row in rows if row not in self._places.atlas), None) == body.answer.entity
