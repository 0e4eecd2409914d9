"""The tables that carry documents through linking: tokens, spans and candidates. No stage changes what it was given."""

from denota.pipeline.tables.batch import Batch
from denota.pipeline.tables.candidates import Candidates, Directness, Lookup
from denota.pipeline.tables.spans import Offer, Queries, Sections, Spans
from denota.pipeline.tables.tokens import EDGE, Texts, Tokenizer, Tokens
from denota.pipeline.tables.unknown import Unknown, Wording
from denota.pipeline.tables.words import Trait, Words, has

__all__ = [
    "EDGE",
    "Batch",
    "Candidates",
    "Directness",
    "Lookup",
    "Offer",
    "Queries",
    "Sections",
    "Spans",
    "Texts",
    "Tokenizer",
    "Tokens",
    "Trait",
    "Unknown",
    "Wording",
    "Words",
    "has",
]
