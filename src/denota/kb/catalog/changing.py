"""Change a KB's additions, and build their layer at once, so that whoever opens it next need not wait."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path

from denota.errors import DenotaError
from denota.kb.additions import Additions, Entry, changing_additions, undo_change
from denota.kb.built import BuiltKb, blaming_damage
from denota.kb.catalog.naming import Address, KbName
from denota.kb.catalog.opening import Stack, open_as_built, open_part
from denota.kb.editing import remove_ids
from denota.kb.identity import built_entry, is_same_entity
from denota.kb.protocol import KnowledgeBase


@contextmanager
def changing(name: KbName) -> Iterator[tuple[BuiltKb, Additions, Path]]:
    """The KB as it was built, its additions to change, and where they are kept."""
    address = Address.existing(name)
    built = open_as_built(address)
    with blaming_damage([built]), changing_additions(address.home) as additions:
        yield built, additions, address.home
    Stack(address, partial(open_part, built=built))


def unlike_their_pages(name: KbName, entries: Sequence[Entry]) -> dict[str, str]:
    """The ids that are titles in a Wikipedia of the default's and do not join that page, each with its language."""
    found = {}
    claiming = [each for each in entries if not each["id"].isdecimal() and not each.get("same_as")]
    for lang, wikipedia in Address.of(name).wikipedias().items():
        with suppress(DenotaError):  # A damaged one is reported when it is needed.
            kb = open_as_built(wikipedia).space(wikipedia.label)
            for entry in claiming:
                if (page := built_entry(kb, entry["id"])) and not is_same_entity(page, entry):
                    found[entry["id"]] = lang
    return found


def remove_from(name: KbName, ids: Iterable[str]) -> tuple[list[str], Path]:
    """The ids that lost only an amendment, and where the change is kept. The default takes its Wikipedias' ids too."""
    address = Address.of(name)
    wikipedias = [*address.wikipedias().values(), *address.well_known()]
    opened = cache(lambda wikipedia: Stack(wikipedia).kb)
    restored = []
    with changing(address) as (tables, additions, home):
        built = tables.space(address.label)
        for key in ids:
            others = map(opened, wikipedias if built.find(key) is None else ())
            holder = next((kb for kb in others if _holds(kb, key, additions.entries.get(key))), built)
            restored += remove_ids(holder, additions, [key])
    return restored, home


def _holds(wikipedia: KnowledgeBase, key: str, addition: Entry | None) -> bool:
    """An addition that is numbered 1 is no amendment of the page `1`."""
    if addition is None:
        return wikipedia.find(key) is not None
    return bool(page := built_entry(wikipedia, key)) and is_same_entity(page, addition)


def undo_last(name: KbName) -> tuple[Additions, Additions, Path]:
    """The additions as they were and as they now are, and where they are kept."""
    home = Address.existing(name).home
    was, now = undo_change(home)
    Stack(name)
    return was, now, home
