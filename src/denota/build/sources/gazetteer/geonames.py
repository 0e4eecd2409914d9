"""GeoNames' own files: allCountries or citiesN, the admin tables, and alternateNamesV2."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from denota.build.sources.chunks import damaged
from denota.build.sources.gazetteer.aliases import coded_names, written_names
from denota.build.sources.gazetteer.hierarchy import Hierarchy
from denota.build.sources.gazetteer.tables import divisions as shipped_divisions
from denota.build.sources.gazetteer.world import World, place
from denota.build.sources.records import Fact, Item, Record, SideName, Skipped, Source, batched
from denota.errors import DenotaError
from denota.kb.schema import Level, NameKind

_PLACE_COLUMNS = 19
_BYTES_PER_ROW = 130
_SHAPES = {
    "places": re.compile(rb"\d+(?:\t[^\t\n]*){3}(?:\t-?[\d.]+){2}(?:\t[^\t\n]*){13}\r?$"),
    "divisions": re.compile(rb"[A-Z]{2}\.[^\t\n]+\t[^\t\n]+\t[^\t\n]*\t\d+\r?$"),
    "names": re.compile(rb"\d+\t\d+\t[^\t\n]*\t[^\t\n]+(?:\t1?){4}(?:\t[^\t\n]*){0,2}\r?$"),
    "countries": re.compile(rb"(?:#?ISO\tISO3|[A-Z]{2}\t[A-Z]{3}\t\d+)\t.*"),
}
_DIVISION_LEVELS = {"ADM1": Level.REGION, "ADM2": Level.DISTRICT}
# By feature class, or by code. Class L has parks, oil fields and regions alike.
_KINDS = {
    **dict.fromkeys(["H", "T", "U", "V", "PRK", "RESN"], "natural"),
    **dict.fromkeys(["S", "R", "CNL", "HBR", "PRT", "AMUS", "MILB", "NVB"], "facility"),
    **dict.fromkeys(["A", "RGN", "RGNH", "RGNE", "CONT"], "region"),
    "PCLH": "country",  # a former one
}
# Pseudo-languages of alternateNamesV2 that hold no name.
_NOT_NAMES = {"link", "post", "unlc", "faac", "tcid", "icao", "phon", "piny"}


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], int]]:
    """The table, and its size. An archive also holds a readme or a list of languages, which are smaller."""
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                if not archive.infolist():
                    raise DenotaError(f"{path} is an empty archive.")
                member = max(
                    archive.infolist(),
                    key=lambda info: (not info.filename.startswith(("readme", "iso-")), info.file_size),
                )
                with _opened_member(archive, member, path) as file:
                    yield file, member.file_size
        else:
            with path.open("rb") as file:
                yield file, path.stat().st_size
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise damaged(path) from error


def _opened_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError:
        raise DenotaError(f"{path} is locked, or packed by an unusual method. Unpack it first.") from None


def table_kind(path: Path) -> str | None:
    with _opened(path) as (file, _):
        lines = file.read(1 << 16).removeprefix(b"\xef\xbb\xbf").split(b"\n")
    first = next((line for line in lines if line.strip() and not line.startswith(b"#")), b"")
    return next((kind for kind, shape in _SHAPES.items() if shape.match(first)), None)


def _rows(paths: Sequence[Path]) -> Iterator[list[str]]:
    for path in paths:
        with _opened(path) as (file, _):
            for line in io.TextIOWrapper(file, "utf-8-sig", "replace"):
                if line.strip():
                    yield line.rstrip("\n").split("\t")


def geonames_source(tables: dict[str, list[Path]]) -> Source:
    """`tables` has the files of each `table_kind`. Countries always come from the built-in gazetteer."""
    files = [path for paths in tables.values() for path in paths]
    if "places" not in tables:
        raise DenotaError(
            f"{files[0]} needs a GeoNames table of places too, such as allCountries.zip or cities500.zip."
        )
    size = 0
    for path in files:
        with _opened(path) as (_, own_size):
            size += own_size
    return Source(
        "GeoNames", lambda: batched(_items(tables), size // _BYTES_PER_ROW + 1), files, layer="places"
    )


def _items(tables: dict[str, list[Path]]) -> Iterator[Item]:
    world = World()
    divisions = _divisions(tables, world)
    hierarchy = Hierarchy(world, divisions.values())
    for row in _rows(tables["places"]):
        try:
            record = _place(row)
        except ValueError:
            yield Skipped(
                "\t".join(row[:2]), f"a GeoNames row needs {_PLACE_COLUMNS} columns and a position on Earth"
            )
            continue
        if area := hierarchy.area(record.id):
            area.lat, area.lon, area.population = record.lat, record.lon, record.population or area.population
            area.aliases = [*area.aliases, (record.name, NameKind.ALIAS), *record.aliases]
            continue
        country, region, district = row[8], f"{row[8]}.{row[10]}", f"{row[8]}.{row[10]}.{row[11]}"
        parent = divisions.get(district) or divisions.get(region) or world.countries.get(country)
        record.parent = parent.id if parent else None
        yield hierarchy.add(record)
    yield from hierarchy.areas()
    yield from _other_names(tables.get("names", []))


def _place(row: list[str]) -> Record:
    if len(row) != _PLACE_COLUMNS or not (abs(float(row[4])) <= 90 and abs(float(row[5])) <= 180):
        raise ValueError(row)
    level = Level.CAPITAL if row[7] == "PPLC" else Level.TOWN if row[6] == "P" else Level.FEATURE
    aliases = written_names([row[2], *row[3].split(",")])
    return place(
        row[0],
        row[1],
        level,
        lat=float(row[4]),
        lon=float(row[5]),
        population=float(row[14] or 0),
        aliases=aliases,
        kind=_KINDS.get(row[7]) or _KINDS.get(row[6]),
    )


def _divisions(tables: dict[str, list[Path]], world: World) -> dict[str, Record]:
    """By GeoNames code, from the admin tables, or else from the divisions among the places."""
    named = {row[0]: (row[3], row[1]) for row in _rows(tables.get("divisions", [])) if len(row) == 4}
    for row in () if named else _rows(tables["places"]):
        if len(row) == _PLACE_COLUMNS and row[7] in _DIVISION_LEVELS:
            named[".".join([row[8], *row[10 : 10 + int(row[7][-1])]])] = row[0], row[1]
    divisions = {
        code: place(number, name, Level.REGION if code.count(".") == 1 else Level.DISTRICT)
        for code, (number, name) in named.items()
        if code[:2] in world.countries
    }
    iso = {row.code: row.iso_code for row in shipped_divisions() if row.code and row.iso_code}
    for code, record in divisions.items():
        record.parent = divisions.get(code.rpartition(".")[0], world.countries[code[:2]]).id
        record.aliases = list(coded_names(iso[code], record.name)) if code in iso else []
    return divisions


def _other_names(paths: Sequence[Path]) -> Iterator[Item]:
    for row in _rows(paths):
        if len(row) >= 4 and row[2] not in _NOT_NAMES:
            entity, language, name = f"geonames:{row[1]}", row[2], row[3]
            if language == "wkdt":
                yield Fact(id=entity, qid=name)
            else:
                for _, kind in written_names([name]):
                    yield SideName(entity, name, NameKind.ABBREVIATION if language == "abbr" else kind)
