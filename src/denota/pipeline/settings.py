"""The choices that make the one pipeline the default linker, or one of the published ones."""

from dataclasses import dataclass
from typing import Literal

from denota.pipeline.features.registry import Selection, select


@dataclass(frozen=True)
class Settings:
    name: str = "default"
    # With "long forms", a short name is never merged with its person.
    expansion: Literal["all", "long forms", "surnames"] = "all"
    anchors: int = 24  # candidates taken for a name
    implied_names: bool = True  # name parts, acronyms, variants and disambiguation pages
    ngrams: Literal["when weak", "always", "never"] = "when weak"
    similar_texts: int = 0
    groups: tuple[str, ...] = (
        *("mention", "priors", "names", "popularity", "text", "types", "places", "qualifiers", "roles"),
        *("dates", "own list", "shared names", "coherence", "distances", "parts"),
    )
    only: tuple[str, ...] = ()  # A group with features named here gives only those.
    draft: bool = True  # a first model prunes the candidates and names the provisional winners
    ranker: str = "lambdamart"
    validator: str = "boosting"  # "none" links every winner that may be answered
    clustering: Literal["variants", "names", "outside"] = "variants"

    @property
    def compares_parts(self) -> bool:
        """Only such a model can tell which of a list's loosely similar names are meant."""
        return "parts" in self.groups

    def features(self, *, collective: bool) -> Selection:
        return select(self.groups, self.only, collective=collective)
