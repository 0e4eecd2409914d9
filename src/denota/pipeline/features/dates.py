"""An entry's life dates, against the document's date and the years in its text."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.shapes import Candidates, Passage, Stretch
from denota.support.arrays import Array

_LONGEST_LIFE, _CHILDHOOD = 95, 16
FEATURES = {
    "life_fit": "how near to its adult life the nearest year of the text is",
    "life_fit_gap": "how much nearer another candidate's life is",
    "life_share": "share of the text's years that lie in its life",
    "date_fit": "how near to its adult life the document's date is",
    "born_by_date": "it was born by the document's date",
    "born_by_last_year": "it was born by the latest year of the text",
}


def lives(passage: Passage, candidates: Candidates) -> Array:
    """The years of each row's birth and death, and NaN for those that no list gives."""
    found = np.full((len(candidates), 2), np.nan)
    if passage.kb.counts.get("dated"):
        for row in candidates.facts["in_own_list"].nonzero()[0].tolist():
            found[row] = np.array(passage.kb.card(int(candidates.entity[row])).get("life", np.nan), float)
    return found


def compute(passage: Passage, candidates: Candidates) -> Table:
    table = {name: np.full(len(candidates), np.nan) for name in FEATURES}
    life, stretch = lives(passage, candidates), passage.stretch_of[candidates.query]
    for number in np.unique(stretch[~np.isnan(life).all(axis=1)]).tolist():
        if passage.stretches[number].years:
            for name, values in _against(passage.stretches[number], *life[stretch == number].T).items():
                table[name][stretch == number] = values
    return table | {"life_fit_gap": candidates.gap(table["life_fit"])}


def _against(stretch: Stretch, born: Array, died: Array) -> Table:
    years, is_undated = stretch.years, np.isnan(born) & np.isnan(died)
    first = np.where(np.isnan(born), died - _LONGEST_LIFE, born)[:, None]
    last = np.where(np.isnan(died), born + _LONGEST_LIFE, died)[:, None]
    fits = -np.log1p(np.maximum(np.maximum(np.minimum(first + _CHILDHOOD, last) - years, years - last), 0))
    table = {
        "life_fit": fits.max(axis=1),
        "life_share": unless(is_undated, ((first <= years) & (last >= years)).mean(axis=1)),
        "born_by_last_year": unless(np.isnan(born), born <= max(years)),
    }
    if stretch.year:
        table |= {"date_fit": fits[:, 0], "born_by_date": unless(np.isnan(born), born <= stretch.year)}
    return table


GROUP = FeatureGroup("dates", "text", FEATURES, compute)
