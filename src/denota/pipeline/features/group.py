"""How features are declared: each with its meaning, and under the reason that it gives an answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.tables import Batch, Candidates, Directness
from denota.support.arrays import Array


class Ground(Enum):
    """A reason for a link or against it. Its features say how much it weighed, and `explain/` puts it in words."""

    NONE = auto()  # such a feature only sets how to weigh the others
    SHARE_OF_LINKS = auto()
    SHARE_ON_THE_WEB = auto()
    OWN_LIST = auto()
    SPELLING = auto()
    CONFLICTING_PART = auto()
    FULLER_NAME = auto()
    NAMED_AGAIN = auto()
    FAME = auto()
    POPULARITY = auto()
    TYPE = auto()
    ORDINARY_WORD = auto()
    DATES = auto()
    SHARED_WORDS = auto()
    WORDS_AROUND_LINKS = auto()
    REST_OF_TITLE = auto()
    ROLE = auto()
    AGE = auto()
    SUBJECT = auto()
    LINKS_OUT = auto()
    LINKS_IN = auto()
    CITED_TOGETHER = auto()
    STATED_REGION = auto()
    REGION_ELSEWHERE = auto()
    HOLDER_NAMED = auto()
    DISTANCE = auto()
    SAME_AREA = auto()
    NEAR_SOURCE = auto()
    SIZE = auto()
    LEVEL = auto()
    TOWN_BEFORE_AREA = auto()
    UNIT_NAMED = auto()
    COUNTRY_OF_LANGUAGE = auto()
    CLOSE_RIVAL = auto()


# Features are stored as the models like them, and shown as people do.
def as_number(value: float) -> str:
    return f"{round(value, 3):g}"


def yes_or_no(value: float) -> str:
    return "yes" if value else "no"


def as_count(log: float) -> str:
    return f"{np.expm1(log):,.0f}"


def as_size(log10: float) -> str:
    return f"{float(f'{10**log10 - 1:.4g}'):,.0f}"


def as_km(log: float) -> str:
    return f"{np.exp(log) - 10:,.0f} km"


def as_rank(rank: float) -> str:
    return f"no. {rank + 1:.0f}"


def as_directness(value: float) -> str:
    return Directness(int(value)).name.lower().replace("_", " ")


class Feature(NamedTuple):
    meaning: str
    shown: Callable[[float], str] = as_number
    # More of it never speaks against a candidate. Saying so keeps a model sane on KBs unlike those it saw.
    rises: bool = False


def rising(meaning: str, shown: Callable[[float], str] = as_number) -> Feature:
    return Feature(meaning, shown, rises=True)


def flag(meaning: str) -> Feature:
    return Feature(meaning, yes_or_no)


Declared = Mapping[Ground, Mapping[str, Feature]]


@dataclass(frozen=True)
class FeatureGroup:
    name: str
    family: str  # what explanations and ablations call it
    declared: Declared
    compute: Callable[[Batch, Candidates], Table]
    index: str | None = None  # an optional index of the KB that it needs

    @cached_property
    def features(self) -> dict[str, Feature]:
        return {name: feature for own in self.declared.values() for name, feature in own.items()}


def unless(missing: Array, values: Array) -> Array:
    return np.where(missing, np.float32(np.nan), values)


def of_winners(by_row: Table, winner: Array) -> dict[str, Array]:
    """A row for each query: its winner's, or NaN where that is -1."""
    columns = np.array(list(by_row.values()), np.float32)
    padded = np.hstack([columns, np.full((len(columns), 1), np.nan, np.float32)])
    return dict(zip(by_row, padded.take(winner, axis=1), strict=True))
