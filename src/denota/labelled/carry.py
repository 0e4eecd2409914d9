"""Carry gold answers from one KB into another, such as another language's, by Wikidata id."""

from collections.abc import Sequence
from dataclasses import replace

from denota.kb.store import KnowledgeBase
from denota.labelled.gold import GoldDocument, Label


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
    wanted = set(qids.values())
    found = (target.entity(row) for row in range(len(target)) if target.card(row).get("qid") in wanted)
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
