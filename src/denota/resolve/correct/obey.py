"""Make a linked document say what its corrections say."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from denota.documents import Document, Explanation, LinkedDocument, Mention, Span, id_text, ocr_pages
from denota.formats.write.pages import page_starts
from denota.kb.schema import Entity
from denota.pipeline.mentions import link_fields
from denota.resolve.correct.replay import Replay
from denota.resolve.correct.row import IGNORE, NONE, Correction, cluster_of_entry, entry_id, is_cluster
from denota.resolve.correct.rules import Corrections, Said, Scope, text_key
from denota.resolve.correct.spans import Edges, ids_of, missed, pinned

_NO_LINK: dict[str, Any] = dict.fromkeys(link_fields(Entity("", "")))
_DECIDED = Explanation("A correction decided this.")


class Obeyed(NamedTuple):
    mention: Mention
    natural_type: str  # that it would have if no correction gave a type
    typed: Correction | None = None  # the row that gave it a type of its own
    said: Said | None = None  # of its entity
    is_moved: bool = False  # from another entity
    is_held: bool = False  # by an unknown, against the linker


class ObeyedDocument(NamedTuple):
    mentions: list[Obeyed]
    numbers: set[int]  # of the corrections that bore on it


@dataclass(frozen=True)
class Obeyer:
    corrections: Corrections
    entity_of: Callable[[str, str], Entity | None]  # by id and language
    link_spans: Callable[[Document], Sequence[Mention]]

    def corrected(self, document: LinkedDocument) -> LinkedDocument:
        if not self.corrections.rows or document.error:
            return document
        return replace(document, mentions=tuple(each.mention for each in self.obeyed(document, {}).mentions))

    def obeyed(self, document: LinkedDocument, were_unknown: Mapping[Edges, str]) -> ObeyedDocument:
        """`were_unknown` has the clusters that its links had, before the KBs changed."""
        own = self.corrections.by_document.get(id_text(document.id), [])
        spans, here = pinned(own, document), Scope(row for row in own if row.start is None)
        scopes = [self.corrections.everywhere, here]
        added = missed(document, spans, here, self.corrections.everywhere)
        mentions = self._with_spans(document, added) if added else document.mentions
        obeyed = ObeyedDocument([], set())
        for mention, names in zip(mentions, _fuller_names(mentions), strict=True):
            edges = mention.start, mention.end
            rows = [row for scope in scopes for row in scope.about_text(mention.text)] + spans.get(edges, [])
            rows += _rows_of_fuller_names(rows, names, scopes)
            unknown = were_unknown.get(edges) or self._unknown_called(names or [mention.text], mention)
            mention, replay = self._start(mention, unknown, document.lang)
            replay.run(rows, scopes)
            obeyed.numbers.update(row.number for row in replay.obeyed)
            if replay.answer != IGNORE:
                obeyed.mentions.append(self._as_replayed(mention, replay, document.lang))
        return obeyed

    def corrected_name(self, mention: Mention, lang: str) -> Mention | None:
        """One that stands in no document, as in a column. None if it is no name."""
        scope = self.corrections.everywhere
        mention, replay = self._start(mention, self._unknown_called([mention.text], mention), lang)
        replay.run(scope.about_text(mention.text), [scope])
        return None if replay.answer == IGNORE else self._as_replayed(mention, replay, lang).mention

    def _with_spans(self, document: LinkedDocument, spans: list[Edges]) -> Sequence[Mention]:
        given = Document(document.text, lang=document.lang, spans=[Span(*each) for each in spans])
        pages, taken = page_starts(document), bytearray(len(document.text))
        scanned = ocr_pages(document.extra)
        mentions = []
        for mention in self.link_spans(given):
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            page = max((page for page, start in pages.items() if start <= mention.start), default=None)
            page = page if "page_starts" in document.extra else None
            mentions.append(replace(mention, page=page, ocr=page in scanned or None))
        mentions += [each for each in document.mentions if not any(taken[each.start : each.end])]
        return sorted(mentions, key=lambda each: each.start)

    def _unknown_called(self, names: Sequence[str], mention: Mention) -> str | None:
        """The corrected unknown that has one of these names, though the linker gave the mention another id."""
        for name in map(text_key, names) if self.corrections.unknown_names else ():
            known = self.corrections.unknown_names.get(name)
            # Two unknowns of one word, such as a surname, are often two people.
            if known and (" " in name or mention.entity) and (known.any_type or known.type == mention.type):
                return known.cluster
        return cluster_of_entry(mention.entity or "")

    def _start(self, mention: Mention, unknown: str | None, lang: str) -> tuple[Mention, Replay]:
        """From the linker's answer, unless that would take the mention from an unknown whom the user identified."""
        ids_of_answer = partial(self._ids_of_answer, lang=lang)
        if unknown and unknown != mention.cluster and (holding := self.corrections.held.get(unknown)):
            kind = self.corrections.unknown_types.get(unknown, mention.type)
            replay = Replay(self.corrections, ids_of_answer, unknown, ids_of_answer(unknown))
            replay.obeyed, replay.is_held = [holding], True
            return _as_unknown(replace(mention, type=kind), unknown), replay
        ids = ids_of_answer(mention.cluster) if mention.cluster else ids_of(mention)
        answer = mention.entity or mention.cluster or ""
        return mention, Replay(self.corrections, ids_of_answer, answer, [*ids, *filter(None, [unknown])])

    def _ids_of_answer(self, answer: str, lang: str) -> list[str]:
        if is_cluster(answer):
            return [answer, entry_id(answer)]
        entity = self.entity_of(answer, lang)
        return [answer, entity.id, *entity.ids] if entity else []

    def _as_replayed(self, mention: Mention, replay: Replay, lang: str) -> Obeyed:
        said, answer = replay.said, replay.answer
        if not (rows := [*said.values(), *replay.obeyed]):
            return Obeyed(mention, mention.type)
        is_moved = (mention.entity or mention.cluster or "") not in [answer, *replay.ids]
        if is_cluster(answer):
            # An unknown that was named, and then added to a KB, is a link.
            entity = self.entity_of(entry_id(answer), lang) if said or replay.is_held else None
        else:
            entity = self.entity_of(answer, lang) if replay.decided else None
        if entity:
            mention = replace(mention, type=_type(mention, entity), cluster=None, **link_fields(entity))
        elif is_cluster(answer):
            mention = replace(_as_unknown(mention, answer), name=said_value(said, "label"))
        if entity or replay.is_certain or replay.is_held:
            mention = replace(mention, confidence=1.0, explanation=mention.explanation and _DECIDED)
        kind = replay.typed.type if replay.typed else self._type_of_entity(mention, said, lang)
        obeyed = replace(mention, type=kind or mention.type, correction=(replay.decided or rows[-1]).number)
        is_held = replay.is_held and not entity
        return Obeyed(obeyed, mention.type, replay.typed, said, is_moved, is_held)

    def _type_of_entity(self, mention: Mention, said: Said, lang: str) -> str | None:
        """As a correction gave it. A place's demonyms stay what they are."""
        if "type" in said and mention.entity and mention.type == "MISC":
            entity = self.entity_of(mention.entity, lang)
            if entity and entity.type == "LOC":
                return None
        return said_value(said, "type")


def said_value(said: Said, field: str) -> str | None:
    given: str | None = getattr(said[field], field) if field in said else None
    return None if given == NONE else given


def _as_unknown(mention: Mention, cluster: str) -> Mention:
    return replace(mention, cluster=cluster, **_NO_LINK)


def _fuller_names(mentions: Sequence[Mention]) -> Iterator[list[str]]:
    """For each, the document's names that have all its words and more, and the same answer."""
    words = {each.text: frozenset(text_key(each.text).split()) for each in mentions}
    names: dict[str | None, dict[str, None]] = defaultdict(dict)
    for each in mentions:
        names[each.entity or each.cluster][each.text] = None
    for each in mentions:
        yield [name for name in names[each.entity or each.cluster] if words[name] > words[each.text]]


def _rows_of_fuller_names(own: list[Correction], names: list[str], scopes: list[Scope]) -> list[Correction]:
    """`Keller` goes where `Maria Keller` goes, until it has an answer of its own."""
    first_own = min((row.number for row in own if row.target), default=float("inf"))
    rows = (row for name in names for scope in scopes for row in scope.about_text(name))
    return [row for row in rows if row.entity != IGNORE and row.number < first_own]


def _type(mention: Mention, entity: Entity) -> str:
    """A demonym that moves to another place is still a demonym."""
    is_demonym = mention.type == "MISC" and entity.type == "LOC" and mention.entity is not None
    return (
        mention.type
        if is_demonym and text_key(mention.text) != text_key(entity.name)
        else entity.type or mention.type
    )
