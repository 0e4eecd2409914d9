"""Make a linked document say what its corrections say."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from denota.correct.row import IGNORE, Correction, entry_id, is_cluster
from denota.correct.rules import Corrections, Names, text_key
from denota.correct.spans import Edges, ids_of, missed, pinned
from denota.documents import Document, Explanation, LinkedDocument, Mention, Span, id_text
from denota.kb.schema import Entity
from denota.link.answers import link_fields
from denota.write.pages import page_starts

_NO_LINK: dict[str, Any] = dict.fromkeys(link_fields(Entity("", "")))
_DECIDED = Explanation("A correction decided this.")


class Obeyed(NamedTuple):
    mention: Mention
    typed: bool  # by a correction


@dataclass(frozen=True)
class Obeyer:
    corrections: Corrections
    entity_of: Callable[[str, str], Entity | None]  # by id and language
    link_spans: Callable[[Document], Sequence[Mention]]

    def corrected(self, document: LinkedDocument) -> LinkedDocument:
        if not self.corrections.rows or document.error:
            return document
        return replace(document, mentions=tuple(each.mention for each in self.obeyed(document)))

    def obeyed(self, document: LinkedDocument) -> list[Obeyed]:
        own = self.corrections.by_document.get(id_text(document.id), [])
        spans, here = pinned(own, document), Names(row for row in own if row.start is None)
        added = missed(document, spans, here, self.corrections.everywhere)
        mentions = self._with_spans(document, added) if added else document.mentions
        rows = [self._rows(each, here, spans.get((each.start, each.end), [])) for each in mentions]
        _lead_short_forms(mentions, rows)
        obeyed = (self._obeying(*each, document.lang) for each in zip(mentions, rows, strict=True))
        return list(filter(None, obeyed))

    def _with_spans(self, document: LinkedDocument, spans: list[Edges]) -> Sequence[Mention]:
        given = Document(document.text, lang=document.lang, spans=[Span(*each) for each in spans])
        pages, taken = page_starts(document), bytearray(len(document.text))
        mentions = []
        for mention in self.link_spans(given):
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            page = max((page for page, start in pages.items() if start <= mention.start), default=None)
            mentions.append(replace(mention, page=page if "page_starts" in document.extra else None))
        mentions += [each for each in document.mentions if not any(taken[each.start : each.end])]
        return sorted(mentions, key=lambda each: each.start)

    def _rows(self, mention: Mention, here: Names, at_span: list[Correction]) -> list[Correction]:
        """The weakest first. A document's row may name the answer that the rows for all documents gave."""
        ids = ids_of(mention)
        general = self.corrections.everywhere.about(mention.text, ids)
        if deciding := _last_with("entity", general):
            ids.append(self.corrections.answer(deciding) or "")
        own = here.about(mention.text, ids)
        return general + (sorted(own + at_span, key=lambda row: row.number) if at_span else own)

    def _obeying(self, mention: Mention, rows: list[Correction], lang: str) -> Obeyed | None:
        deciding = _last_with("entity", rows)
        before = mention.entity or mention.cluster or ""
        answer = (deciding and self.corrections.answer(deciding)) or before
        if answer == IGNORE:
            return None
        describing = self.corrections.describing(answer)
        if not rows and not describing:
            return Obeyed(mention, False)
        rows = sorted(
            describing + rows, key=lambda row: (row in rows and row.document is not None, row.number)
        )
        labelled = _last_with("label", rows)
        if not is_cluster(answer):
            entity = self.entity_of(answer, lang) if deciding else None
        else:
            entity = self.entity_of(entry_id(answer), lang) if labelled else None
        if entity:
            mention = replace(mention, type=_type(mention, entity), cluster=None, **link_fields(entity))
        elif is_cluster(answer):
            mention = replace(
                replace(mention, **_NO_LINK), cluster=answer, name=labelled.label if labelled else None
            )
        # That two unknowns are one says nothing of whether the KB has them.
        if entity or (deciding and is_cluster(answer) and not is_cluster(deciding.name)):
            mention = replace(mention, confidence=1.0, explanation=mention.explanation and _DECIDED)
        typed = _last_with("type", rows)
        kind, number = (typed and typed.type) or mention.type, (deciding or rows[-1]).number
        return Obeyed(replace(mention, type=kind, correction=number), typed is not None)


def _last_with(field: str, rows: list[Correction]) -> Correction | None:
    return next((row for row in reversed(rows) if getattr(row, field)), None)


def _lead_short_forms(mentions: Sequence[Mention], rows: list[list[Correction]]) -> None:
    """`Keller` goes where `Maria Keller` goes, if the two had one answer and it has no row of its own."""
    leaders: dict[str | None, dict[frozenset[str], Correction]] = defaultdict(dict)
    for mention, own in zip(mentions, rows, strict=True):
        if (row := _last_with("entity", own)) and row.entity != IGNORE and row.start is None:
            leaders[mention.entity or mention.cluster][frozenset(text_key(mention.text).split())] = row
    for mention, own in zip(mentions, rows, strict=True):
        for words, row in leaders.get(mention.entity or mention.cluster, {}).items():
            if words > set(text_key(mention.text).split()) and not _last_with("entity", own):
                own.insert(0, row)


def _type(mention: Mention, entity: Entity) -> str:
    """A demonym that moves to another place is still a demonym."""
    is_demonym = mention.type == "MISC" and entity.type == "LOC" and mention.entity is not None
    return (
        mention.type
        if is_demonym and text_key(mention.text) != text_key(entity.name)
        else entity.type or mention.type
    )
