"""`nlp.add_pipe("denota")`: links `doc.ents`, which it finds if nothing else has, and sets their `kb_id_`."""

from collections.abc import Iterable, Iterator
from itertools import islice

from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as SpacySpan

from denota.documents import MAX_NAME_CHARACTERS, Document, LinkedDocument, Mention, Span, standard_type
from denota.linker import Linker
from denota.text.detection import detect
from denota.text.languages import language_codes

_NOT_NAMES = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
_Answer = tuple[SpacySpan, Mention | None]

# On import, so that a process which unpickles the component has it too.
SpacySpan.set_extension("denota", default=None, force=True)


class DenotaComponent:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker

    def __call__(self, doc: Doc) -> Doc:
        """An entity with no link gets `NIL`, as from spaCy's own linker. The whole answer is in `span._.denota`."""
        return _annotated(doc, self.linker.link(self._document(doc)))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        following = iter(docs)
        while batch := list(islice(following, batch_size)):
            yield from map(_annotated, batch, self.linker.pipe(list(map(self._document, batch))))

    def _document(self, doc: Doc) -> Document:
        # No text is refused for its language, since an error here would end the whole of `nlp.pipe`.
        lang = (
            doc.lang_ if doc.lang_ in language_codes() else detect(doc.text, default=self.linker.stacks.lang)
        )
        spans = [
            Span(each.start_char, each.end_char, standard_type(each.label_))
            for each in doc.ents
            if each.label_ not in _NOT_NAMES and len(each.text) <= MAX_NAME_CHARACTERS
        ]
        return Document(doc.text, lang=lang, spans=spans if _was_read(doc) else None)


def _was_read(doc: Doc) -> bool:
    """A recogniser leaves its mark even on a text where it found nothing."""
    return doc.has_annotation("ENT_IOB")


def _annotated(doc: Doc, linked: LinkedDocument) -> Doc:
    by_start = {each.start: each for each in linked.mentions}
    answers = (
        [(each, by_start.get(each.start_char)) for each in doc.ents]
        if _was_read(doc)
        else _found(doc, linked)
    )
    for entity, mention in answers:
        entity.kb_id_ = (mention and mention.entity) or "NIL"
        entity._.denota = mention and mention.to_dict()
    doc.ents = tuple(entity for entity, _ in answers)
    return doc


def _found(doc: Doc, linked: LinkedDocument) -> list[_Answer]:
    """An entity is whole tokens, so of two names in one token only the first is kept."""
    answers: list[_Answer] = []
    for mention in linked.mentions:
        entity = doc.char_span(mention.start, mention.end, mention.type, alignment_mode="expand")
        if entity and (not answers or answers[-1][0].end <= entity.start):
            answers.append((entity, mention))
    return answers


@Language.factory(
    "denota",
    default_config={"kb": None, "min_confidence": 0.0},
    assigns=["doc.ents", "token.ent_iob", "token.ent_type", "token.ent_kb_id"],
)
def make_component(
    nlp: Language, name: str, kb: str | list[str] | None, min_confidence: float
) -> DenotaComponent:
    return DenotaComponent(Linker(kb, min_confidence=min_confidence))
