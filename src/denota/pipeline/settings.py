"""What a linker's models read, and how they were learned."""

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from denota.pipeline.registry import Chosen, choose


@dataclass(frozen=True)
class Settings:
    name: str = "default"  # of its method
    # The draft reads these groups of features. They need only stored facts, so it can cut candidates cheaply.
    first_groups: tuple[str, ...] = (
        "mention",
        "priors",
        "popularity",
        "types",
        "places",
        "qualifiers",
        "dates",
        "own list",
    )
    # These are for the candidates that stay, and may read the draft's probabilities.
    later_groups: tuple[str, ...] = ("names", "text", "roles", "coherence", "distances", "parts")
    only: tuple[str, ...] = ()  # A group with features named here gives only those.
    draft: bool = True
    ranker: str = "lambdamart"
    validator: str = "boosting"  # "none" links every winner that may be answered
    least_confidence: float = 1 / 3  # to link a name that was found. Below it, the winner is a runner-up
    clustering: Literal["variants", "names", "outside"] = "variants"

    @property
    def groups(self) -> tuple[str, ...]:
        return self.first_groups + self.later_groups

    def keeping(self, groups: Container[str]) -> "Settings":
        """With only those of its groups."""
        first, later = (
            tuple(filter(groups.__contains__, each)) for each in (self.first_groups, self.later_groups)
        )
        return replace(self, first_groups=first, later_groups=later)

    @cached_property
    def first_features(self) -> Chosen:
        return choose(self.first_groups, self.only)

    @cached_property
    def later_features(self) -> Chosen:
        return choose(self.later_groups, self.only)
