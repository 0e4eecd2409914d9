"""An entry's life dates, against the document's date and the years in its text."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import (
    FeatureGroup,
    Ground,
    rising,
    unless,
    yes_or_no,
)
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array

_LONGEST_LIFE, _CHILDHOOD = 95, 16
FEATURES = {
    Ground.DATES: {
        "life_fit": rising("how near to its adult life the nearest year of the text is"),
        "life_fit_gap": rising("how much nearer another candidate's life is"),
        "life_share": rising("share of the text's years that lie in its life"),
        "date_fit": rising("how near to its adult life the document's date is"),
        "born_by_date": rising("it was born by the document's date", yes_or_no),
        "born_by_last_year": rising("it was born by the latest year of the text", yes_or_no),
    },
}


def lives(batch: Batch, candidates: Candidates) -> Array:
    """The years of each row's birth and death, and NaN for those that no list gives."""
    found = np.full((len(candidates), 2), np.nan)
    if batch.kb.counts.get("dated"):
        for row in candidates.facts["in_own_list"].nonzero()[0].tolist():
            found[row] = np.array(batch.kb.card(int(candidates.entity[row])).get("life", np.nan), float)
    return found


def compute(batch: Batch, candidates: Candidates) -> Table:
    table = {name: np.full(len(candidates), np.nan, np.float32) for name in GROUP.features}
    life = lives(batch, candidates)
    for section in np.unique(candidates.section[~np.isnan(life).all(axis=1)]).tolist():
        if years := batch.years(section):
            rows = candidates.section == section
            for name, values in _against(years, batch.year(section), *life[rows].T).items():
                table[name][rows] = values
    return table | {"life_fit_gap": candidates.gap(table["life_fit"])}


def _against(years: list[int], year: int | None, born: Array, died: Array) -> Table:
    is_undated = np.isnan(born) & np.isnan(died)
    first = np.where(np.isnan(born), died - _LONGEST_LIFE, born)[:, None]
    last = np.where(np.isnan(died), born + _LONGEST_LIFE, died)[:, None]
    fits = -np.log1p(np.maximum(np.maximum(np.minimum(first + _CHILDHOOD, last) - years, years - last), 0))
    table = {
        "life_fit": fits.max(axis=1),
        "life_share": unless(is_undated, ((first <= years) & (last >= years)).mean(axis=1)),
        "born_by_last_year": unless(np.isnan(born), born <= max(years)),
    }
    if year:
        table |= {"date_fit": fits[:, 0], "born_by_date": unless(np.isnan(born), born <= year)}
    return table


GROUP = FeatureGroup("dates", "text", FEATURES, compute)
