"""The clusters of one run's earlier batches, in a temporary file, so that memory does not grow."""

import json
import sqlite3
from collections.abc import Collection, Container, Iterable, Iterator

from denota.resolve.cluster.earlier import Group

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    CREATE TABLE profiles (cluster TEXT PRIMARY KEY, profile TEXT) WITHOUT ROWID;
    CREATE TABLE filed (key TEXT, cluster TEXT, documents INTEGER, PRIMARY KEY (key, cluster)) WITHOUT ROWID;
    CREATE INDEX largest ON filed (key, documents);
"""


class StoredClusters:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def filed_under(self, keys: Collection[str], most: int, had: Container[str]) -> Iterator[tuple[str, str]]:
        query = """
            SELECT cluster, profile FROM profiles WHERE cluster IN (
                SELECT filed.cluster FROM json_each(?1) asked JOIN filed ON filed.key = asked.value AND filed.cluster IN (
                    SELECT cluster FROM filed WHERE key = asked.value ORDER BY documents DESC LIMIT ?2
                )
            )
        """
        return (
            row for row in self._database.execute(query, (json.dumps(list(keys)), most)) if row[0] not in had
        )

    def has(self, cluster: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM profiles WHERE cluster = ?", [cluster]).fetchone())

    def file(self, groups: Iterable[Group]) -> None:
        """A cluster also stays under the keys of its earlier names."""
        for group in groups:
            self._database.execute("REPLACE INTO profiles VALUES (?, ?)", (group.id, group.profile))
            rows = [(key, group.id, group.documents) for key in group.keys]
            self._database.executemany("REPLACE INTO filed VALUES (?, ?, ?)", rows)
