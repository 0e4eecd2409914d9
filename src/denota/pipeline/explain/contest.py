"""One name's winner and runner-up, among the text's other names."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from denota.kb.schema import ENTITY, KINDS, WHOLE_NAME, reads_alike
from denota.pipeline.explain.evidence import Contender, Evidence
from denota.pipeline.explain.wording import AREAS
from denota.pipeline.features.roles import roles_of
from denota.pipeline.tables import EDGE, Directness, Lookup
from denota.support.arrays import Array
from denota.text.dates import Life
from denota.text.normalize import name_key


class Contest:
    def __init__(self, evidence: Evidence, winner: Contender, rival: Contender | None) -> None:
        self.evidence, self.outcome, self.batch, self.kb = (
            evidence,
            evidence.outcome,
            evidence.batch,
            evidence.kb,
        )
        self.query, self.winner, self.rival = winner.query, winner, rival

    def feature(self, name: str, of: Contender | None = None) -> float:
        """The winner's by default. NaN where the model has no such feature."""
        column = self.outcome.candidates.features.get(name)
        return np.nan if column is None else column.item((of or self.winner).row)

    @property
    def rival_name(self) -> str:
        assert self.rival
        rival, winner = self.rival.entity, self.winner.entity
        if reads_alike(rival, winner):
            area = AREAS.get(self.rival.level) if self.rival.level != self.winner.level else None
            return f"the {area} of the same name" if area else "another of the same name"
        is_plain = rival.region and rival.country == winner.country
        return rival.label.removesuffix(f", {rival.country}") if is_plain else rival.label

    @property
    def life(self) -> Life | None:
        """The winner's."""
        years = self.winner.facts["in_own_list"] and self.kb.card(self.winner.number).get("life")
        return Life(*years) if years else None

    def lies_in(self, region: str) -> bool:
        """Whether the winner does, by the hierarchy or by a name such as `Paris, Texas`."""
        winner, titled = self.winner, self.kb.named(self.query.key + name_key(region))
        return bool(
            not set(winner.holders).isdisjoint(self.kb.named(name_key(region))[:, ENTITY].tolist())
            or winner.number in titled[titled[:, KINDS] & WHOLE_NAME > 0, ENTITY]
            or (region == self.query.region and winner.match[Lookup.QUALIFIED] >= Directness.BY_ANOTHER_NAME)
        )

    @cached_property
    def others(self) -> list[Contender]:
        """What the text's other names were linked to, the nearest in the text first."""
        voices, here = self.batch.voices[self.query.number].tolist(), self.query.start
        heard = [each for place, each in self.evidence.sure_links[self.query.section] if voices[place]]
        return sorted(heard, key=lambda each: abs(each.query.start - here))

    @cached_property
    def neighbours(self) -> list[Contender]:
        """The `others` that have another name and another meaning, one for each meaning."""
        found: dict[int, Contender] = {}
        for each in self.others:
            if each.number != self.winner.number and each.query.key != self.query.key:
                found.setdefault(each.number, each)
        return list(found.values())

    @property
    def namesakes(self) -> Array:
        """The facts of every other entity that has this whole name, whether or not it was a candidate."""
        facts, starts = self.evidence.namesakes
        return facts[starts[self.query.number] : starts[self.query.number + 1]]

    def vector(self, of: Contender | None, *names: str) -> dict[int, float]:
        """The first of those vectors has the last word."""
        found: dict[int, float] = {}
        for name in names:
            found = (self.evidence.vectors(name)[of.row] if of else {}) | found
        return found

    @property
    def has_text(self) -> bool:
        return bool(self.evidence.vectors("body").sizes[self.winner.row])

    def role(self, *, fitting: bool) -> str | None:
        """A trade or a calling in the text that is among the main words of the winner's page, or that is not."""
        word = self.batch.once(roles_of).word[self.query.number]
        text = self.batch.tokens.words.text[word].lower()
        fits = self.batch.terms[text] in self.vector(self.winner, "body", "lead")
        return text if word != EDGE and fits == fitting else None

    @cached_property
    def own_terms(self) -> set[int]:
        return set(self.batch.terms.of(f"{self.query.text} {self.query.long_form}").tolist())

    def shared_words(self, *names: str) -> list[str]:
        """The text's that are in the winner's vectors, and weightier there than in the rival's. The most telling lead."""
        words, own, theirs = (
            self.evidence.words[self.query.section],
            self.own_terms,
            self.vector(self.rival, *names),
        )
        leads = [
            (theirs.get(term, 0) - weight, words[term])
            for term, weight in self.vector(self.winner, *names).items()
            if term in words and term not in own
        ]
        return [word for behind, word in sorted(leads) if behind < 0]


Statement = Callable[[Contest], str | None]
"""Gives a reason in words where it is true, and else None."""
