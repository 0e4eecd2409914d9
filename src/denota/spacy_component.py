"""`nlp.add_pipe("denota")`: links `doc.ents`, and sets their `kb_id_`."""

from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as SpacySpan

from denota.documents import MAX_NAME_CHARACTERS, Span, standard_type
from denota.languages import language_codes
from denota.linker import Linker
from denota.text.detection import detect

_NOT_NAMES = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})

# On import, so that a process which unpickles the component has it too.
SpacySpan.set_extension("denota", default=None, force=True)


class DenotaComponent:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker

    def __call__(self, doc: Doc) -> Doc:
        """An entity with no link gets `NIL`, as from spaCy's own linker. The whole answer is in `span._.denota`."""
        entities = list(doc.ents)
        names = [
            each
            for each in entities
            if each.label_ not in _NOT_NAMES and len(each.text) <= MAX_NAME_CHARACTERS
        ]
        spans = [Span(name.start_char, name.end_char, standard_type(name.label_)) for name in names]
        # The pipeline has found the names, and an error here would end the whole of `nlp.pipe`.
        lang = (
            doc.lang_ if doc.lang_ in language_codes() else detect(doc.text, default=self.linker.stacks.lang)
        )
        linked = self.linker.link(doc.text, lang=lang, spans=spans)
        answers = {mention.start: mention for mention in linked.mentions}
        for entity in entities:
            mention = answers.get(entity.start_char)
            entity.kb_id_ = (mention and mention.entity) or "NIL"
            entity._.denota = mention and mention.to_dict()
        doc.ents = tuple(entities)
        return doc


@Language.factory(
    "denota",
    default_config={"kb": None, "min_confidence": 0.0},
    requires=["doc.ents"],
    assigns=["token.ent_kb_id"],
)
def make_component(
    nlp: Language, name: str, kb: str | list[str] | None, min_confidence: float
) -> DenotaComponent:
    return DenotaComponent(Linker(kb, min_confidence=min_confidence))
