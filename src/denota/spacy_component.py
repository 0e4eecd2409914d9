"""`nlp.add_pipe("denota")`: links `doc.ents`, which it finds if nothing else has, and sets their `kb_id_`."""

from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as SpacySpan

from denota.documents import MAX_NAME_CHARACTERS, Mention, Span, standard_type
from denota.languages import language_codes
from denota.linker import Linker
from denota.text.detection import detect

_NOT_NAMES = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
_Answer = tuple[SpacySpan, Mention | None]

# On import, so that a process which unpickles the component has it too.
SpacySpan.set_extension("denota", default=None, force=True)


class DenotaComponent:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker

    def __call__(self, doc: Doc) -> Doc:
        """An entity with no link gets `NIL`, as from spaCy's own linker. The whole answer is in `span._.denota`."""
        # No text is refused for its language, since an error here would end the whole of `nlp.pipe`.
        lang = (
            doc.lang_ if doc.lang_ in language_codes() else detect(doc.text, default=self.linker.stacks.lang)
        )
        # A recogniser leaves its mark even on a text where it found nothing.
        answers = self._link_given(doc, lang) if doc.has_annotation("ENT_IOB") else self._find(doc, lang)
        for entity, mention in answers:
            entity.kb_id_ = (mention and mention.entity) or "NIL"
            entity._.denota = mention and mention.to_dict()
        doc.ents = tuple(entity for entity, _ in answers)
        return doc

    def _link_given(self, doc: Doc, lang: str) -> list[_Answer]:
        names = [
            each
            for each in doc.ents
            if each.label_ not in _NOT_NAMES and len(each.text) <= MAX_NAME_CHARACTERS
        ]
        spans = [Span(name.start_char, name.end_char, standard_type(name.label_)) for name in names]
        mentions = {each.start: each for each in self.linker.link(doc.text, lang=lang, spans=spans).mentions}
        return [(entity, mentions.get(entity.start_char)) for entity in doc.ents]

    def _find(self, doc: Doc, lang: str) -> list[_Answer]:
        """An entity is whole tokens, so of two names in one token only the first is kept."""
        answers: list[_Answer] = []
        for mention in self.linker.link(doc.text, lang=lang).mentions:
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
