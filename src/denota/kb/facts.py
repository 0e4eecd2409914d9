"""The stored facts of a layer's entities."""

from pathlib import Path

import numpy as np

from denota.kb.mapping import append_array, read_array
from denota.kb.schema import FACT_HALVES, FACTS, blank_facts
from denota.support.arrays import Array

_ROW = np.dtype([("common", FACT_HALVES["common"]), ("rare_row", "<u4")])


class FactTable:
    def __init__(self, stem: Path) -> None:
        self._rows = read_array(stem.with_suffix(".common"), _ROW)
        self._rare = read_array(stem.with_suffix(".rare"), FACT_HALVES["rare"])

    def __len__(self) -> int:
        return len(self._rows)

    def take(self, entities: Array) -> Array:
        rows, halves = self._rows.take(entities), np.empty(len(entities), FACT_HALVES)
        halves["common"], halves["rare"] = rows["common"], self._rare.take(rows["rare_row"])
        return halves.view(FACTS)


class FactWriter:
    def __init__(self, stem: Path) -> None:
        self._stem, self._blank = stem, blank_facts(1).view(FACT_HALVES)["rare"]
        append_array(stem.with_suffix(".rare"), self._blank, self._blank.dtype)
        self._rare_rows = 1

    def add(self, facts: Array) -> None:
        halves, rows = facts.view(FACT_HALVES), np.zeros(len(facts), _ROW)
        has_rare = halves["rare"] != self._blank
        rows["common"] = halves["common"]
        rows["rare_row"][has_rare] = self._rare_rows + np.arange(has_rare.sum())
        self._rare_rows += int(has_rare.sum())
        append_array(self._stem.with_suffix(".common"), rows, _ROW)
        append_array(self._stem.with_suffix(".rare"), halves["rare"][has_rare], self._blank.dtype)
