"""Carry gold answers into a KB's own ids: from another of its layers, or from another KB by Wikidata id."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from denota.formats.labelled.gold import GoldDocument, Label
from denota.kb.protocol import KnowledgeBase


def as_answered(gold: Sequence[GoldDocument], kb: KnowledgeBase) -> list[GoldDocument]:
    """With each entity under the id that a linker gives it, whichever of its ids the labels use."""

    @cache
    def first_id(entity: str) -> str:
        row = kb.find(entity)
        return entity if row is None else kb.id(row)

    return [
        replace(
            each,
            labels=[replace(label, entity=label.entity and first_id(label.entity)) for label in each.labels],
        )
        for each in gold
    ]


def carry(
    gold: Sequence[GoldDocument], source: KnowledgeBase, target: KnowledgeBase
) -> tuple[list[GoldDocument], int]:
    """An entity that the target lacks becomes a NIL. One with no Wikidata id is left unscored; returns how many were."""
    rows = {label.entity: source.find(label.entity) for each in gold for label in each.labels if label.entity}
    qids = {
        entity: qid
        for entity, row in rows.items()
        if row is not None and (qid := source.card(row).get("qid"))
    }
    found = (target.entity(row) for row in map(target.find, set(qids.values())) if row is not None)
    ids = {entity.qid: entity.id for entity in found if not entity.outside}

    def carried(label: Label) -> Label:
        if label.entity is None:
            return label
        qid = qids.get(label.entity)
        return replace(label, entity=ids.get(qid), cluster=qid, linked=qid is not None)

    lost = sum(
        label.entity is not None and label.entity not in qids for each in gold for label in each.labels
    )
    return [replace(each, labels=[carried(label) for label in each.labels]) for each in gold], lost
