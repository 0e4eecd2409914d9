"""What a collection's documents add up to: counts for each entity, and the NIL clusters as an entity file."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from denota.documents import LinkedDocument, Mention
from denota.formats.write.names import Key, fullest, key_of, spelling
from denota.formats.write.tables import write_table
from denota.kb.additions import GENERATED_PREFIX
from denota.kb.protocol import KnowledgeBase
from denota.text.normalize import fold

_SUMMARY_COLUMNS = ("entity", "cluster", "name", "type", "mentions", "documents", "url")
_NEW_ENTITY_COLUMNS = ("id", "name", "aliases", "type", "count", "description", "contexts")
_COUNTS = dict.fromkeys(["mentions", "documents", "count"], int)
_EXAMPLES = 3
_EXAMPLE_MARGIN = 100


@dataclass(slots=True)
class _Tally:
    known_as: str | None
    url: str | None
    documents: int = 0
    names: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    contexts: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.known_as or fullest(self.names)

    @property
    def type(self) -> str:
        return self.types.most_common(1)[0][0]


class Tallies:
    def __init__(self) -> None:
        self._tallies: dict[Key, _Tally] = {}

    def counting(self, documents: Iterable[LinkedDocument]) -> Iterator[LinkedDocument]:
        for document in documents:
            seen = set()
            for mention in document.mentions:
                key = key_of(mention)
                tally = self._tallies.get(key) or self._tallies.setdefault(
                    key, _Tally(mention.name, mention.url)
                )
                tally.names[spelling(mention)] += 1
                tally.types[mention.type] += 1
                if key not in seen:
                    seen.add(key)
                    tally.documents += 1
                    if mention.entity is None and len(tally.contexts) < _EXAMPLES:
                        tally.contexts.append(context_of(document.text, mention))
            yield document

    def _commonest(self) -> list[tuple[Key, _Tally]]:
        return sorted(self._tallies.items(), key=lambda pair: -pair[1].names.total())

    def write_summary(self, path: Path, destination: Callable[[Path], Path]) -> None:
        rows = (
            (entity, cluster, tally.name, tally.type, tally.names.total(), tally.documents, tally.url)
            for (entity, cluster, _), tally in self._commonest()
        )
        write_table(_SUMMARY_COLUMNS, rows, path, types=_COUNTS, destination=destination)

    def write_new_entities(
        self, path: Path, destination: Callable[[Path], Path], kbs: Sequence[KnowledgeBase]
    ) -> None:
        write_table(
            _NEW_ENTITY_COLUMNS, self._new_entities(kbs), path, types=_COUNTS, destination=destination
        )

    def _new_entities(self, kbs: Sequence[KnowledgeBase]) -> Iterator[Sequence[Any]]:
        """Ids are new to the KBs, and differ for a namesake in other texts, so that adding them replaces nothing."""
        used: Counter[str] = Counter()
        for (entity, *_), tally in self._commonest():
            if entity is None and (name := tally.name):
                digest = hashlib.sha256(ascii(tally.contexts).encode()).hexdigest()[:6]
                stem = f"{GENERATED_PREFIX}{fold(name).replace(' ', '-') or 'entity'}-{digest}"
                while True:
                    used[stem] += 1
                    new_id = stem if used[stem] == 1 else f"{stem}~{used[stem]}"
                    if all(kb.find(new_id) is None for kb in kbs):
                        break
                aliases = [alias for alias, _ in tally.names.most_common() if alias != name]
                yield new_id, name, aliases, tally.type, tally.names.total(), "", tally.contexts


def context_of(text: str, mention: Mention) -> str:
    start, end = max(mention.start - _EXAMPLE_MARGIN, 0), mention.end + _EXAMPLE_MARGIN
    before, after = text[start : mention.start], text[mention.end : end]
    before = before.partition(" ")[2] if start else before
    after = after.rpartition(" ")[0] if end < len(text) else after
    return " ".join(f"{before}{mention.text}{after}".split())
