"""Refuse a build in which one id would stand for two things, since one of them would be lost."""

from collections.abc import Sequence
from pathlib import Path

from denota.build.database import Database
from denota.build.migrate import open_built
from denota.build.sources.records import Source
from denota.errors import DenotaError
from denota.kb.additions import read_additions
from denota.kb.folder import MANIFEST, home_of
from denota.kb.identity import takes_added_id
from denota.support.packing import LOW_BITS

_SHOWN = 5


def check_sources_differ(db: Database, of_shard: Sequence[Source]) -> None:
    shared = db.rows(
        f"SELECT id, min(serial) >> {LOW_BITS}, max(serial) >> {LOW_BITS} FROM pages "
        f"GROUP BY id HAVING count(*) > 1 ORDER BY id LIMIT {_SHOWN}"
    )
    if shared:
        cases = (
            f"{key!r} is in {of_shard[one].name} and in {of_shard[other].name}" for key, one, other in shared
        )
        raise DenotaError(
            f"Some ids are in two entity files: {'; '.join(cases)}. "
            "Give each entity an id of its own. To amend an entity, use `denota add` after the build."
        )


def check_additions_fit(db: Database, folder: Path) -> None:
    """An addition amends whatever has its id, so a newcomer with that id would be renamed."""
    entries = read_additions(home_of(folder)).entries if (folder / MANIFEST).exists() else {}
    if not entries:
        return
    try:
        built = open_built(folder).space("")
    except DenotaError:
        return  # Only a rebuild can mend it.
    db.run("CREATE OR REPLACE TABLE added AS SELECT unnest($ids) AS id", ids=list(entries))
    cases = []
    for key, name, description, contexts in db.rows(
        "SELECT id, name, description, contexts FROM entities SEMI JOIN added USING (id) WHERE NOT outside ORDER BY id"
    ):
        newcomer = {"id": key, "name": name, "description": description, "contexts": contexts or ()}
        if takes_added_id(newcomer, entries[key], built):
            cases.append(f"{key!r} is your {entries[key]['name']!r} and their {name!r}")
    if cases:
        raise DenotaError(
            f"The KB at {folder} is left as it was, because the sources have {len(cases):,} ids that you added "
            f"for other entities: {'; '.join(cases[:_SHOWN])}. Give either side other ids. "
            "To let your additions amend those entities, give --replace."
        )
