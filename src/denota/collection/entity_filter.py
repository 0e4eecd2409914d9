"""Which entities a report or a page of the explorer is about."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from denota.collection.database import Database, column, value
from denota.errors import UsageError
from denota.kb.countries import world
from denota.kb.kinds import KINDS
from denota.resolve.correct.rules import text_key

_NAMED = 30


@dataclass(frozen=True, kw_only=True)
class EntityFilter:
    """Several values for one field mean any of them."""

    types: Sequence[str] = ()
    kinds: Sequence[str] = ()
    countries: Sequence[str] = ()
    cells: Sequence[str] = ()  # of a list's own columns, as in party=PT

    @property
    def narrows(self) -> bool:
        return any([self.types, self.kinds, self.countries, self.cells])

    def sql(self, database: Database) -> tuple[str, dict[str, Any]]:
        """A condition on `entities e`, and its arguments."""
        fields = {
            "type": list(self.types),
            "kind": [each for kind in self.kinds for each in _stored_kinds(database, kind)],
            "country_code": list(map(_country_code, self.countries)),
        }
        arguments = {name: json.dumps(given) for name, given in fields.items() if given}
        conditions = [f"e.{name} IN (SELECT value FROM json_each(:{name}))" for name in arguments]
        for at, (header, cells) in enumerate(_by_header(database, self.cells).items()):
            arguments |= {f"header_{at}": header, f"cells_{at}": json.dumps(cells)}
            conditions.append(
                f"""e.key IN (SELECT entity FROM entry_cells
                WHERE header = :header_{at} AND folded IN (SELECT value FROM json_each(:cells_{at})))"""
            )
        return " AND ".join(conditions) or "TRUE", arguments


def _stored_kinds(database: Database, wanted: str) -> list[str]:
    """A list's own may be any word, in any case."""
    usual = [kind for kinds in KINDS.values() for kind in kinds]
    known = dict.fromkeys(
        [*usual, *column(database, "SELECT DISTINCT kind FROM entities WHERE kind NOT NULL")]
    )
    if not (found := [each for each in known if text_key(each) == text_key(wanted)]):
        raise UsageError(f"No entity has the kind {wanted!r}. There are {_listed(known)}.")
    return found


def _country_code(given: str) -> str:
    if (code := given.strip().upper()) not in world()["countries"]:
        raise UsageError(
            f"{given!r} is not a country's code. Give its two letters of ISO 3166, as in PT, GB or US."
        )
    return code


def headers_of_lists(database: Database) -> list[str]:
    headers = [""]
    while header := value(database, "SELECT min(header) FROM entry_cells WHERE header > ?", headers[-1]):
        headers.append(header)
    return headers[1:]


def _by_header(database: Database, cells: Sequence[str]) -> dict[str, list[str]]:
    headers = headers_of_lists(database) if cells else []
    found: dict[str, list[str]] = {}
    for given in cells:
        name, equals, cell = given.partition("=")
        if not equals:
            raise UsageError(
                f"A list's column is chosen by HEADER=VALUE, as in party=Green, and not by {given!r}."
            )
        header = (
            name
            if name in headers
            else next((each for each in headers if text_key(each) == text_key(name)), None)
        )
        if not header:
            have = f"They have {_listed(headers)}." if headers else "They have no columns of their own."
            raise UsageError(f"The lists' entries that were found have no column {name!r}. {have}")
        found.setdefault(header, []).append(cell_key(cell))
    return found


def cell_key(cell: str) -> str:
    """Case does not count. Signs do, since A+ is not A-."""
    return cell.strip().casefold()


def _listed(names: Iterable[str]) -> str:
    return ", ".join(list(names)[:_NAMED])
