"""FollowTheMoney's entities, and OpenSanctions' simple CSV of them, as rows of an entity file."""

import csv
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from denota.formats.read.tables import column_key
from denota.formats.read.uris import wikidata_id
from denota.kb.additions import LONGEST_NAME
from denota.text.dates import year_of
from denota.text.normalize import fold

# The other schemata are facts about these, such as an address or a sanction, or have no name that a text would use.
_TYPES = {
    "person": "PER",
    **dict.fromkeys(["organization", "company", "publicbody"], "ORG"),
    **dict.fromkeys(["vessel", "airplane", "vehicle"], "MISC"),
    "legalentity": "",
}
# FollowTheMoney itself matches no weakAlias.
_NAMES = ("name", "alias", "previousName", "abbreviation")
_DESCRIPTIONS = ("position", "profession", "sector", "summary", "description", "biography", "notes")
_COUNTRIES = ("country", "nationality", "citizenship", "jurisdiction", "mainCountry", "flag")
_CSV_PROPERTIES = {"name": "name", "aliases": "alias", "birth_date": "birthDate", "countries": "country"}
_CSV_KEPT = ("countries", "sanctions", "dataset")  # which say why an entry is listed
_LONGEST_DESCRIPTION = 1000
_LATIN = re.compile(r"[\0-\u036f\u1e00-\u206f]+")


def is_entity(row: Mapping[str, Any]) -> bool:
    return isinstance(row.get("schema"), str) and isinstance(row.get("properties"), dict)


def is_simple_csv(header: Sequence[str]) -> bool:
    return {"id", "schema", *_CSV_PROPERTIES} <= set(map(_key, header))


def _key(header: str) -> str:
    return column_key(header).replace(" ", "_")


def from_simple_csv(row: Mapping[str, str]) -> dict[str, Any] | None:
    """A cell with several values is itself a line of CSV, with semicolons."""
    row = {_key(header): cell for header, cell in row.items()}
    properties = {
        name: next(csv.reader([" ".join(row[header].split())], delimiter=";"), [])
        for header, name in _CSV_PROPERTIES.items()
    }
    entity = from_entity(
        {"id": row["id"], "schema": row["schema"], "properties": properties | {"name": [row["name"]]}}
    )
    return entity and entity | {header: row[header] for header in _CSV_KEPT if header in row}


def from_entity(entity: Mapping[str, Any]) -> dict[str, Any] | None:
    """None for one that no text names."""

    def values(*properties: str) -> list[str]:
        given = (entity["properties"].get(each) for each in properties)
        flat = (value for each in given for value in (each if isinstance(each, list) else [each]))
        return list(dict.fromkeys(each.strip() for each in flat if isinstance(each, str) and each.strip()))

    kind, names = _TYPES.get(fold(entity["schema"]).replace(" ", "")), values(*_NAMES)
    if not names and (surnames := values("lastName")):
        names = [" ".join([*values("firstName")[:1], surnames[0]])]
    names = [each for each in names if len(each) <= LONGEST_NAME]
    if kind is None or not names:
        return None
    name = min(names, key=lambda each: (not _LATIN.fullmatch(each), each != entity.get("caption")))
    ids = [str(entity.get("id")), *values("wikidataId")]
    return {
        "id": entity.get("id"),
        "name": name,
        "aliases": [each for each in names if each != name],
        "type": kind,
        "description": "; ".join(values(*_DESCRIPTIONS))[:_LONGEST_DESCRIPTION],
        "contexts": [*values("birthPlace"), *filter(None, map(_country, values(*_COUNTRIES)))],
        "born": _only_year(values("birthDate")),
        "died": _only_year(values("deathDate")),
        "same_as": [*filter(None, map(wikidata_id, ids))][:1],
        "url": "".join(values("sourceUrl")[:1]),
        "topics": values("topics"),
        "datasets": entity.get("datasets"),
    }


def _only_year(dates: list[str]) -> str:
    """Sources often disagree, and a wrong year would rule a person out."""
    years = set(filter(None, map(year_of, dates)))
    return str(years.pop()) if len(years) == 1 else ""


@cache
def _country(code: str) -> str | None:
    from babel import Locale

    name: str | None = Locale("en").territories.get(code.upper())
    return name
