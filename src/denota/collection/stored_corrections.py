"""A collection's corrections as rows of its tables, and back."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import replace

from denota.collection.database import Database, save_setting, setting, value
from denota.resolve.correct.row import COLUMNS, Correction, parse_unknown_names
from denota.resolve.correct.rules import Corrections

_COLUMNS = ", ".join(f'"{name}"' for name in COLUMNS)
_REVISION = "corrections"
_PLACE = ("name", "document", "start", "end")


def stored_corrections(database: Database, *, only_general: bool = False) -> Corrections:
    general = "document IS NULL" if only_general else "TRUE"
    return Corrections(row for rows in decisions(database, general).values() for row in rows)


def revision(database: Database) -> str:
    """Changes whenever the corrections do."""
    return str(setting(database, _REVISION))


def decisions(database: Database, condition: str = "TRUE", *arguments: object) -> dict[int, list[Correction]]:
    """The rows of each correction that meets the condition, by its number."""
    found = {}
    query = f"SELECT number, {_COLUMNS} FROM corrections WHERE {condition} ORDER BY number"
    for number, *cells in database.execute(query, arguments):
        given = dict(zip(COLUMNS, cells, strict=True))
        given["unknown_names"] = parse_unknown_names(given["unknown_names"])
        found[number] = [Correction(**given, number=number)]
    query = f"""SELECT correction, name, document, start, "end" FROM correction_places
    WHERE correction IN (SELECT number FROM corrections WHERE {condition}) ORDER BY rowid"""
    for number, *place in database.execute(query, arguments):
        found[number].append(replace(found[number][0], **dict(zip(_PLACE, place, strict=True))))
    return found


def add_decision(database: Database, rows: Sequence[Correction], earlier_answer: str | None) -> int:
    """Returns its number."""
    query = f"INSERT INTO corrections ({_COLUMNS}, earlier_answer) VALUES (?{', ?' * len(COLUMNS)}) RETURNING number"
    number = int(value(database, query, *rows[0].cells, earlier_answer))
    _add_places(database, number, rows[1:])
    _new_revision(database)
    return number


def rewrite_decision(database: Database, rows: Sequence[Correction]) -> None:
    """It keeps its number and its time."""
    number = rows[0].number
    query = f"UPDATE corrections SET ({_COLUMNS}) = ({', '.join('?' * len(COLUMNS))}) WHERE number = ?"
    database.execute(query, (*rows[0].cells, number))
    database.execute("DELETE FROM correction_places WHERE correction = ?", (number,))
    _add_places(database, number, rows[1:])
    _new_revision(database)


def delete_decisions(database: Database, numbers: Collection[int]) -> None:
    database.executemany("DELETE FROM corrections WHERE number = ?", [(each,) for each in numbers])
    database.executemany("DELETE FROM correction_places WHERE correction = ?", [(each,) for each in numbers])
    _new_revision(database)


def _add_places(database: Database, number: int, rows: Sequence[Correction]) -> None:
    places = [(number, *(getattr(row, name) for name in _PLACE)) for row in rows]
    database.executemany("INSERT INTO correction_places VALUES (?, ?, ?, ?, ?)", places)


def _new_revision(database: Database) -> None:
    save_setting(database, _REVISION, uuid.uuid4().hex)
