"""The indexes that only the presets read."""

from collections.abc import Collection
from pathlib import Path

from denota.kb.minhash import SimilarTexts
from denota.kb.sketch import SketchedBags
from denota.kb.topics import Topics


class Indexes:
    """Has only those that were built, which `names` lists."""

    def __init__(self, tables: Path = Path(), names: Collection[str] = ()) -> None:
        self.names = frozenset(names)
        if "minhash" in names:
            self.similar_texts = SimilarTexts(tables / "minhash")
        if "sketches" in names:
            self.sketches = SketchedBags(tables)
        if "topics" in names:
            self.topics = Topics(tables / "topics")
