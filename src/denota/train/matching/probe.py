"""The matcher's features on a few fixed cells. When these change, the shipped model needs training again."""

import numpy as np

from denota.kb.additions import Entry
from denota.kb.catalog.opening import Stack
from denota.kb.layering import Layering
from denota.kb.space import Space
from denota.models.scorers import matrix
from denota.resolve.match.candidates import Cell
from denota.resolve.match.matcher import Matcher
from denota.resolve.match.model import MatchModel
from denota.train.memory_list import MemoryList

_ENTRIES: tuple[Entry, ...] = (
    {"name": "Marsh & Kent Air Freight Ltd", "type": "ORG", "contexts": ["Dover"], "popularity": 3},
    {"name": "Marsh, Thomas A., Jr. (1901-1970)", "life": [1901, 1970]},
    {"name": "Adriana de Sá Marsh", "aliases": ["Ada Marsh"]},
)
_CELLS = (
    Cell("MARSH AND KENT AIRFREIGHT INC #12", ("Dover",)),
    Cell("MKAF"),
    Cell("Tom B. Marsch", ("1931",)),
    Cell("Marsh, Adriano"),
    Cell("Dover, Del."),
    Cell("Lisbonn", ("Portugal",)),
)


def fingerprint(model: MatchModel) -> float:
    own = MemoryList([{"id": str(at), **entry} for at, entry in enumerate(_ENTRIES)], "en")
    matcher = Matcher(Space(Layering([own, *Stack("gazetteer").kb.layering.layers])), model)
    values = matrix(matcher.weigh(_CELLS)[1], model.choice.features).ravel()
    return round(float(np.nan_to_num(values, nan=-0.5) @ np.linspace(1, 2, len(values))), 2)
