"""NIF in Turtle. Offsets are code points, with the end excluded."""

import logging
from collections.abc import Iterable, Sequence
from itertools import chain, count
from urllib.parse import quote

from rdflib import RDF, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from denota.documents import Document, LinkedDocument, Mention, Span
from denota.errors import DenotaError
from denota.formats.uris import entity_uri

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = Namespace("http://www.w3.org/2005/11/its/rdf#")
_BASE = "http://denota.invalid/"
_CLASSES = {"PER": "Person", "ORG": "Organisation", "LOC": "Place"}

# rdflib would quote users' text in its warnings.
logging.getLogger("rdflib.term").disabled = True


class Nif:
    """`phrases` holds the nodes of each document's spans."""

    def __init__(self, turtle: str) -> None:
        self.graph = Graph()
        try:
            # With a base of its own, or relative IRIs would come back with the server's working directory in them.
            self.graph.parse(data=turtle, format="turtle", publicID=_BASE)
            self.graph.serialize(format="nt", encoding="utf-8")
        except Exception as error:  # rdflib has no one kind of error for bad input.
            raise DenotaError(f"This is not valid Turtle: {' '.join(str(error).split())[:200]}") from None
        self.contexts = sorted(self.graph.subjects(NIF.isString, unique=True), key=str)
        if not self.contexts:
            raise DenotaError("There is no NIF context here: nothing has a nif:isString.")
        for context in self.contexts:
            if len(set(map(str, self.graph.objects(context, NIF.isString)))) > 1:
                raise DenotaError(f"<{context}> has two texts. Give each context a URI of its own.")
        self.phrases = [sorted(self._phrases_of(context), key=self._offsets) for context in self.contexts]
        self.documents = [
            Document(
                str(self.graph.value(context, NIF.isString)),
                str(context),
                spans=[Span(*self._offsets(each)) for each in phrases] or None,
            )
            for context, phrases in zip(self.contexts, self.phrases, strict=True)
        ]

    def _phrases_of(self, context: Node) -> list[Node]:
        structure = {NIF.Sentence, NIF.Paragraph, NIF.Context}
        parts = self.graph.subjects(NIF.referenceContext, context)
        return [
            part
            for part in parts
            if part != context and structure.isdisjoint(self.graph.objects(part, RDF.type))
        ]

    def _offsets(self, phrase: Node) -> tuple[int, int]:
        try:
            return int(str(self.graph.value(phrase, NIF.beginIndex))), int(
                str(self.graph.value(phrase, NIF.endIndex))
            )
        except ValueError:
            raise DenotaError(f"<{phrase}> needs whole numbers as nif:beginIndex and nif:endIndex.") from None

    def answer(self, linked: Sequence[LinkedDocument]) -> bytes:
        """The request's own statements, with an identity for each span."""
        for context, phrases, document in zip(self.contexts, self.phrases, linked, strict=True):
            for at, mention in enumerate(document.mentions):
                node = phrases[at] if phrases else None
                # A span that two contexts gave under one URI has gone to the first of them.
                if node is None or (node, NIF.referenceContext, context) not in self.graph:
                    node = _new_node(self.graph, context, mention)
                _add_phrase(self.graph, node, context, mention)
                _add_identity(self.graph, node, mention)
        return _turtle(self.graph)


def as_turtle(text: str, mentions: Iterable[Mention], *, identified: bool) -> bytes:
    """Of a text that did not come as NIF."""
    graph, context = Graph(), URIRef(f"{_BASE}#char=0,{len(text)}")
    for kind in NIF.Context, NIF.String, NIF.RFC5147String:
        graph.add((context, RDF.type, kind))
    graph.add((context, NIF.isString, Literal(text, datatype=XSD.string)))
    _add_offsets(graph, context, 0, len(text))
    for mention in mentions:
        node = _new_node(graph, context, mention)
        _add_phrase(graph, node, context, mention)
        if identified:
            _add_identity(graph, node, mention)
    return _turtle(graph)


def _new_node(graph: Graph, context: Node, mention: Mention) -> URIRef:
    """The usual name may be taken: by a context that is all one name, or by a span of another with the same base."""
    base, _, fragment = str(context).partition("#")
    usual = f"{base}#char={mention.start},{mention.end}"
    others = (f"{usual};context={quote(fragment)}{'+' * number}" for number in count())
    return next(node for node in map(URIRef, chain([usual], others)) if (node, None, None) not in graph)


def _add_offsets(graph: Graph, node: Node, start: int, end: int) -> None:
    graph.set((node, NIF.beginIndex, Literal(start, datatype=XSD.nonNegativeInteger)))
    graph.set((node, NIF.endIndex, Literal(end, datatype=XSD.nonNegativeInteger)))


def _add_phrase(graph: Graph, node: Node, context: Node, mention: Mention) -> None:
    for kind in NIF.Phrase, NIF.String, NIF.RFC5147String:
        graph.add((node, RDF.type, kind))
    graph.set((node, NIF.referenceContext, context))
    graph.set((node, NIF.anchorOf, Literal(mention.text, datatype=XSD.string)))
    _add_offsets(graph, node, mention.start, mention.end)


def _add_identity(graph: Graph, node: Node, mention: Mention) -> None:
    graph.set((node, ITS.taIdentRef, URIRef(entity_uri(mention))))
    graph.set((node, ITS.taConfidence, Literal(mention.confidence, datatype=XSD.double)))
    if mention.type in _CLASSES:
        graph.set((node, ITS.taClassRef, URIRef(f"http://dbpedia.org/ontology/{_CLASSES[mention.type]}")))


def _turtle(graph: Graph) -> bytes:
    graph.bind("nif", NIF)
    graph.bind("itsrdf", ITS)
    return graph.serialize(format="turtle", encoding="utf-8")
