"""TAC-KBP's answers, as gold documents and as a system's output."""

from collections.abc import Sequence
from pathlib import Path

from denota.documents import Document, LinkedDocument, Mention, Span, standard_type
from denota.errors import DenotaError
from denota.formats.labelled.gold import GoldDocument, Label
from denota.formats.read.tac import query_document, read_answers, read_queries, source_files


def _split(answer: str) -> tuple[str | None, str | None]:
    """The entity and the cluster. A bare NIL, as before 2011, is in no cluster."""
    return (None, None if answer == "NIL" else answer) if answer.startswith("NIL") else (answer, None)


def read_tac_gold(answers: Path, queries: Path | None, sources: Path | None) -> list[GoldDocument]:
    """A document for each query. Without the queries and their sources it has no text, and serves only to score answers."""
    asked = {query.id: query for query in read_queries(queries)} if queries else {}
    files = source_files(sources, asked.values()) if sources else {}
    gold = []
    for query, (answer, kind, _) in read_answers(answers).items():
        text, span = query, Span(0, len(query))
        if sources:
            try:
                if query not in asked:
                    raise DenotaError(f"it is not in {queries}.")
                document = query_document(asked[query], files.get(asked[query].document))
            except DenotaError as error:
                raise DenotaError(f"{answers}, query {query}: {error}") from None
            text, (span,) = document.text, document.spans or ()
        typed = Span(span.start, span.end, standard_type(kind or ""))
        gold.append(GoldDocument(Document(text, query, spans=[typed]), [Label(True, *_split(answer))]))
    return gold


def read_tac_output(path: Path, gold: Sequence[GoldDocument]) -> list[LinkedDocument]:
    answers = read_answers(path)
    linked = []
    for each in gold:
        document, (span,) = each.document, each.document.spans or ()
        if document.id not in answers:
            raise DenotaError(f"{path} has no answer to the query {document.id}.")
        answer, kind, score = answers[document.id]
        entity, cluster = _split(answer)
        mention = Mention(
            span.start,
            span.end,
            document.text[span.start : span.end],
            standard_type(kind or "") or "MISC",
            entity,
            score,
            cluster,
        )
        linked.append(LinkedDocument(document.id, "", document.text, (mention,)))
    return linked
