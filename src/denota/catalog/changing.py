"""Change a KB's additions, and build their layer at once, so that whoever opens it next need not wait."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from denota.catalog.naming import Address, KbName
from denota.catalog.opening import Stack, open_as_built
from denota.kb.additions import Additions, changing_additions, undo_change
from denota.kb.built import blaming_damage
from denota.kb.protocol import KnowledgeBase


@contextmanager
def changing(name: KbName) -> Iterator[tuple[KnowledgeBase, Additions, Path]]:
    """The KB as it was built, its additions to change, and where they are kept."""
    address = Address.of(name)
    built = open_as_built(address)
    with blaming_damage([built]), changing_additions(address.home) as additions:
        yield built.space(address.label), additions, address.home
    Stack(name)


def undo_last(name: KbName) -> tuple[Additions, Additions, Path]:
    """The additions as they were and as they now are, and where they are kept."""
    home = Address.existing(name).home
    was, now = undo_change(home)
    Stack(name)
    return was, now, home
