"""The divisions and towns that ship with Denota. tools/gazetteer_tables.py writes them."""

import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

DIVISIONS, TOWNS = map(Path(__file__).with_name, ("divisions.tsv.xz", "towns.tsv.xz"))
NAMES_APART = "\x1f"


class Division(NamedTuple):
    """What is not known is empty."""

    key: str
    country: str
    parent: str  # its key
    level: str  # 1 for a country's first divisions
    number: str  # in GeoNames, as is the code
    code: str
    iso_code: str
    name: str
    kind: str
    aliases: str


class Town(NamedTuple):
    number: str
    country: str
    division: str
    is_capital: str
    lat: str
    lon: str
    population: str
    name: str
    aliases: str


def divisions() -> Iterator[Division]:
    return map(Division._make, _rows(DIVISIONS))


def towns() -> Iterator[Town]:
    return map(Town._make, _rows(TOWNS))


def _rows(path: Path) -> Iterator[list[str]]:
    lines = lzma.decompress(path.read_bytes()).decode().removesuffix("\n").split("\n")
    return (line.split("\t") for line in lines)
