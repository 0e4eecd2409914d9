"""NIF in Turtle. Offsets are code points, with the end excluded."""

import logging

from rdflib import RDF, Graph, Namespace
from rdflib.term import Node

from denota.documents import Document, Span
from denota.errors import DenotaError

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = Namespace("http://www.w3.org/2005/11/its/rdf#")
BASE = "http://denota.invalid/"

# rdflib would quote users' text in its warnings.
logging.getLogger("rdflib.term").disabled = True


class Nif:
    """`phrases` holds the nodes of each document's spans."""

    def __init__(self, turtle: str) -> None:
        self.graph = Graph()
        try:
            # With a base of its own, or relative IRIs would come back with the server's working directory in them.
            self.graph.parse(data=turtle, format="turtle", publicID=BASE)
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
