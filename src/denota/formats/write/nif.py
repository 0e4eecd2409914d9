"""NIF in Turtle, as an answer to a request."""

from collections.abc import Iterable, Sequence
from itertools import chain, count
from urllib.parse import quote

from rdflib import RDF, XSD, Graph, Literal, URIRef
from rdflib.term import Node

from denota.documents import LinkedDocument, Mention
from denota.formats.read.nif import BASE, ITS, NIF, Nif
from denota.formats.write.uris import entity_uri

_CLASSES = {"PER": "Person", "ORG": "Organisation", "LOC": "Place"}


def answer(request: Nif, linked: Sequence[LinkedDocument]) -> bytes:
    """The request's own statements, with an identity for each span."""
    for context, phrases, document in zip(request.contexts, request.phrases, linked, strict=True):
        for at, mention in enumerate(document.mentions):
            node = phrases[at] if phrases else None
            # A span that two contexts gave under one URI has gone to the first of them.
            if node is None or (node, NIF.referenceContext, context) not in request.graph:
                node = _new_node(request.graph, context, mention)
            _add_phrase(request.graph, node, context, mention)
            _add_identity(request.graph, node, mention)
    return _turtle(request.graph)


def as_turtle(text: str, mentions: Iterable[Mention], *, identified: bool) -> bytes:
    """Of a text that did not come as NIF."""
    graph, context = Graph(), URIRef(f"{BASE}#char=0,{len(text)}")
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
