"""Fills frames, and keeps the grammar around their slots right."""

import random
import re
from dataclasses import dataclass, field, replace

from denota.errors import DenotaError
from denota.kb.space import Space
from denota.pipeline.recognize.crf import crf_for
from denota.text.languages import Language
from denota.text.normalize import fold
from denota.train.generation import bodies, people, places
from denota.train.generation.atlas import Atlas
from denota.train.generation.fillers import Census, Filler, Unfilled, made_up
from denota.train.generation.frames import Choice, Frames, LikeWord, Pattern, Phrase, Slot, parsed
from denota.train.generation.words import OrdinaryWords

_WOMEN = 0.4
# The places of a real text are mostly in one country.
_SAME_COUNTRY = 0.55
_REPEATS = (2, 2, 3, 3, 4, 5, 7)
_SENTENCE_START = re.compile(r"(?:^|\n|\w\w[.!?] +)[¿¡“«\"]?$")
_LAST_WORD = re.compile(r"(?<![\w'’-])(\w+) $")


class Cast:
    """All that can fill a language's slots from one KB."""

    def __init__(self, kb: Space, lang: Language, frames: Frames, chance: random.Random) -> None:
        self.kb, self.lang, self.frames, self.chance = kb, lang, frames, chance
        census, lexicon = Census.of(kb), crf_for(lang.code).lexicon
        self.atlas = Atlas(kb, census, lang, lexicon, frames.attention)
        self.words = OrdinaryWords(kb, census, lang, lexicon)
        self.places = places.Places(self.atlas, frames, self.words, chance)
        self.people = people.People(self.atlas, census, frames, chance)
        self.bodies = bodies.Bodies(self.places, census, frames, lexicon, chance)
        self.prepositions = frozenset(frames.prepositions.split())
        self.made = {
            role: (kind, parts) for kind, roles in frames.names.items() for role, parts in roles.items()
        }


@dataclass
class Scene:
    """One filling of one frame."""

    cast: Cast
    among: str = ""  # narrows the draw of its first place
    country: str = ""
    pieces: list[Filler] = field(default_factory=list)
    _woman: bool = False
    _bound: dict[tuple[str, ...], Filler] = field(default_factory=dict)
    _fixed: dict[str, Pattern] = field(default_factory=dict)

    def filled(self, frame: str) -> list[Filler]:
        self._woman = self.cast.chance.random() < _WOMEN
        self._write(parsed(frame))
        return self.pieces

    def _write(self, pattern: Pattern) -> None:
        chance = self.cast.chance
        for part in pattern:
            if isinstance(part, str):
                self._add(Filler(part))
            elif isinstance(part, range):
                self._add(Filler(str(chance.choice(part))))
            elif isinstance(part, Slot):
                self._add_name(part)
            elif isinstance(part, LikeWord):
                self._add(Filler(self.cast.words.like(part.word, chance)))
            elif isinstance(part, Phrase):
                self._write(self._phrase(part.name))
            elif part.repeated:
                for _ in range(chance.choice(_REPEATS)):
                    self._bound = {}
                    self._write(chance.choice(part.options))
                self._bound = {}
            else:
                self._write(part.options[self._woman] if part.by_gender else chance.choice(part.options))

    def _phrase(self, name: str) -> Pattern:
        frames = self.cast.frames
        if name in frames.phrases:
            return parsed(frames.phrases[name])
        if name not in frames.fixed:
            raise DenotaError(f"The frames of {self.cast.lang.name} have no phrase ${name}.")
        if name not in self._fixed:
            first, *_ = pattern = parsed(frames.fixed[name])
            self._fixed[name] = (
                self.cast.chance.choice(first.options) if isinstance(first, Choice) else pattern
            )
        return self._fixed[name]

    def _add_name(self, slot: Slot) -> None:
        key: tuple[str, ...] = (slot.role, slot.number)
        if key not in self._bound:
            name = self._drawn(slot)
            if any(name.text.upper() == other.text.upper() for other in self.pieces):
                raise Unfilled
            self._bound[key] = name
        name = self._bound[key]
        for step in slot.path:
            key += (step,)
            if key not in self._bound:
                self._bound[key] = self._related(name, step)
            name = self._bound[key]
        if name.type == "LOC" and name.row >= 0 and (article := self.cast.places.article(name)):
            before = self._last_word()
            if contracted := self.cast.lang.contractions.get(f"{before.lower()} {article}"):
                self._replace_last_word(contracted)
            elif slot.with_article or (
                before.lower() in self.cast.prepositions and not self._ends_bare_list()
            ):
                self._add(Filler(f"{article} "))
        self._add(replace(name, text=name.text.upper()) if slot.in_capitals else name)

    def _drawn(self, slot: Slot) -> Filler:
        cast, role, countries = self.cast, slot.role, slot.countries
        if role in people.ROLES:
            return cast.people.draw(role, None if slot.number else self._woman)
        if role in cast.made:
            kind, parts = cast.made[role]
            pieces = Scene(cast).filled(parts)
            # A name that is just a slot keeps its answer.
            is_whole = len(pieces) == 1 and pieces[0].type == kind
            return pieces[0] if is_whole else made_up(cast.kb, "".join(each.text for each in pieces), kind)
        if self.country and not countries and role != "country" and cast.chance.random() < _SAME_COUNTRY:
            countries = (self.country,)
        if role in bodies.ROLES:
            return cast.bodies.draw(role, countries)
        if role not in places.ROLES:
            raise DenotaError(f"The frames of {cast.lang.name} have a slot of no known role: {role}.")
        place = cast.places.draw(role, countries, self.among)
        self.among, self.country = "", self.country or cast.atlas.place(place.row).country
        return place

    def _related(self, name: Filler, step: str) -> Filler:
        if step == "club":
            return self.cast.bodies.club_of(name)
        if step == "place":
            return self.cast.places.well_known(name.text)
        return (self.cast.people if name.type == "PER" else self.cast.places).related(name, step)

    def _add(self, piece: Filler) -> None:
        last = self.pieces[-1] if self.pieces else Filler("")
        for word, changed, letters in self.cast.frames.sounds:
            follows_word = last.text.lower().endswith(f"{word} ") and self._last_word().lower() == word
            if follows_word and re.match(letters, fold(piece.text)):
                self._replace_last_word(changed)
        if piece.type:
            self.pieces.append(piece)
            return
        text = piece.text.removeprefix(".") if last.text.endswith(".") else piece.text
        if last.type or not self.pieces:
            self.pieces.append(Filler(text if self.pieces else text[:1].upper() + text[1:]))
            return
        opens = _SENTENCE_START.search(("name" if len(self.pieces) > 1 else "") + last.text[-8:])
        self.pieces[-1] = Filler(self.pieces[-1].text + (text[:1].upper() + text[1:] if opens else text))

    def _ends_bare_list(self) -> bool:
        """As at `Brazil, Chile and`, where the last name has no article either."""
        return len(self.pieces) > 2 and self.pieces[-3].text == ", " and self.pieces[-1].text.count(" ") == 2

    def _last_word(self) -> str:
        found = (
            _LAST_WORD.search(self.pieces[-1].text[-20:])
            if self.pieces and not self.pieces[-1].type
            else None
        )
        return found[1] if found else ""

    def _replace_last_word(self, word: str) -> None:
        old, last = self._last_word(), self.pieces[-1]
        word = word.capitalize() if old[0].isupper() else word
        self.pieces[-1] = replace(last, text=f"{last.text[: -len(old) - 1]}{word} ")
