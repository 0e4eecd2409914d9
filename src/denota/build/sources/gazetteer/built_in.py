"""The built-in gazetteer."""

from collections.abc import Iterator

from denota.build.sources.gazetteer import tables
from denota.build.sources.gazetteer.airports import airports
from denota.build.sources.gazetteer.aliases import coded_names, with_kinds
from denota.build.sources.gazetteer.hierarchy import Hierarchy
from denota.build.sources.gazetteer.natural import natural_places
from denota.build.sources.gazetteer.world import World, place, unnumbered_place
from denota.build.sources.records import Record, Source, batched
from denota.kb.schema import Level, NameKind

_ABOUT_AS_MANY = 296_000


def gazetteer_source() -> Source:
    return Source("the world gazetteer", lambda: batched(_places(), _ABOUT_AS_MANY), layer="places")


def _places() -> Iterator[Record]:
    world, rows = World(), list(tables.divisions())
    divisions = {row.key: _division(row) for row in rows}

    def parent_id(division: str, country: str) -> str:
        return (divisions.get(division) or world.countries[country]).id

    by_code = world.regions | world.countries
    by_country = {code: [country] for code, country in world.countries.items()}
    for row in rows:
        by_code[row.iso_code or divisions[row.key].id] = divisions[row.key]
        by_country[row.country].append(divisions[row.key])
        divisions[row.key].parent = parent_id(row.parent, row.country)
    hierarchy = Hierarchy(world, divisions.values())
    for town in tables.towns():
        record = place(
            town.number,
            town.name,
            Level.CAPITAL if town.is_capital else Level.TOWN,
            lat=float(town.lat),
            lon=float(town.lon),
            population=int(town.population) if town.population else None,
            parent=parent_id(town.division, town.country),
            aliases=_aliases(town.aliases),
        )
        by_country[town.country].append(record)
        yield hierarchy.add(record)
    yield from hierarchy.areas()
    yield from (hierarchy.described(record, kind) for record, kind in natural_places(by_code))
    yield from (hierarchy.described(record, "Airport") for record in airports(by_country))


def _aliases(cell: str) -> list[tuple[str, int]]:
    """The shipped tables have only `written_names`."""
    return with_kinds(cell.split(tables.NAMES_APART)) if cell else []


def _division(row: tables.Division) -> Record:
    level, name = Level.REGION if int(row.level) <= 1 else Level.DISTRICT, row.name
    record = (
        place(row.number, name, level) if row.number else unnumbered_place(f"iso:{row.iso_code}", name, level)
    )
    record.aliases = aliases = _aliases(row.aliases)
    if row.iso_code:
        aliases += coded_names(row.iso_code, name)
    if row.kind and " " not in row.kind and row.kind.lower() not in name.lower():
        aliases.append((f"{name} {row.kind}", NameKind.PART))
    return record
