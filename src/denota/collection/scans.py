"""What OCR has read for a collection, so that no scan is read twice."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path

from denota.collection.database import Database, opened
from denota.formats.read.layout.page import WordBox
from denota.formats.read.paged.ocr import ReadScan


@dataclass(frozen=True)
class StoredScans:
    """A `ScanMemory`. Each page is stored as soon as it is read, so a run that is stopped loses none."""

    collection: Path  # and not a connection, which only one thread may use

    def recall(self, sha256: str) -> dict[int, ReadScan]:
        with opened(self.collection) as database:
            rows = database.execute("SELECT page, lang, words FROM scans WHERE sha256 = ?", (sha256,))
            return {page: ReadScan(_unpacked(words), lang) for page, lang, words in rows}

    def keep(self, sha256: str, page: int, read: ReadScan) -> None:
        words = zlib.compress(json.dumps(list(read.words.items())).encode())
        with opened(self.collection) as database:
            database.execute("REPLACE INTO scans VALUES (?, ?, ?, ?)", (sha256, page, read.lang, words))


def _unpacked(words: bytes) -> dict[int, list[WordBox]]:
    return {angle: [WordBox(*word) for word in own] for angle, own in json.loads(zlib.decompress(words))}


def forget_unused_scans(database: Database) -> None:
    database.execute(
        """DELETE FROM scans WHERE sha256 NOT IN (
            SELECT json_extract(fields, '$.sha256') AS used FROM texts WHERE used NOT NULL
        )"""
    )
