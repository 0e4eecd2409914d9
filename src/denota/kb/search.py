"""Look entities up by name, with no text around it."""

from dataclasses import dataclass

from denota.kb.schema import LINKS, Entity, NameKind
from denota.kb.store import KnowledgeBase
from denota.text.normalize import name_key


@dataclass(frozen=True)
class Namesake:
    entity: Entity
    share: float | None  # of the links with this name
    kinds: tuple[str, ...]


def namesakes(kb: KnowledgeBase, name: str, limit: int) -> list[Namesake]:
    """The entities that a name can mean, the commonest first."""
    postings = kb.named(name_key(name))
    total = int(postings[:, LINKS].sum())
    return [
        Namesake(
            kb.entity(entity),
            links / total if total else None,
            tuple(str(kind.name).lower() for kind in NameKind(kinds)),
        )
        for entity, links, kinds, _ in postings[:limit].tolist()
    ]
