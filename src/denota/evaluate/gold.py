"""Labelled documents, each read against the layers of its own language."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from denota.errors import DenotaError, UnsupportedLanguage
from denota.formats.labelled.carry import as_answered, carry
from denota.formats.labelled.gold import GoldDocument
from denota.kb.catalog.opening import Stack
from denota.kb.catalog.stacks import Stacks
from denota.kb.protocol import KnowledgeBase
from denota.train.examples import fold_of

HALVES = ("read", "scored")


def in_half(gold: Sequence[GoldDocument], half: str | None, name: object) -> list[GoldDocument]:
    """By a hash of its id, so that a document stays in its half as the file grows."""
    kept = [each for each in gold if half in (None, HALVES[fold_of(each.origin, 2, "half")])]
    if gold and not kept:
        raise DenotaError(f"{name} has no document in its {half} half. Halves go by the documents' ids.")
    return kept


def with_language(gold: Sequence[GoldDocument], lang: str | None) -> list[GoldDocument]:
    """For those that name none."""
    return [replace(each, document=replace(each.document, lang=each.document.lang or lang)) for each in gold]


def read_by_language(
    read: Callable[[KnowledgeBase | None], list[GoldDocument]], stacks: Stacks, lang: str | None
) -> list[GoldDocument]:
    """Each with its `lang` filled in, unless it is in none of Denota's.

    A reader may follow a KB's redirects, and which KB that is shows only in the text. So it reads twice.
    """
    read_against = cache(read)
    documents = []
    for at, gold in enumerate(with_language(read(None), lang)):
        with suppress(UnsupportedLanguage):
            own = stacks.language_of(gold.document)
            gold = read_against(stacks.for_language(own).kb)[at]
            gold = replace(gold, document=replace(gold.document, lang=own))
        documents.append(gold)
    return documents


def by_stack(gold: Sequence[GoldDocument], stacks: Stacks) -> dict[Stack, list[GoldDocument]]:
    """The stack with the most documents first."""
    groups: dict[Stack, list[GoldDocument]] = {}
    for each in gold:
        groups.setdefault(stacks.for_language(stacks.language_of(each.document)), []).append(each)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def in_own_ids(
    gold: Sequence[GoldDocument], stacks: Stacks, labelled_in: Stacks | None
) -> tuple[list[GoldDocument], int]:
    """With the ids that a linker answers with, and how many labels were lost on the way from other KBs."""
    documents, lost = [], 0
    for each in gold:
        lang = stacks.language_of(each.document)
        kb = stacks.for_language(lang).kb
        carried, missing = (
            carry([each], labelled_in.for_language(lang).kb, kb) if labelled_in else ([each], 0)
        )
        documents += as_answered(carried, kb)
        lost += missing
    return documents, lost
