"""A stage can be replaced."""

import numpy as np
import pytest
from helpers import links, list_kb

from denota import DenotaError, Linker, Span
from denota.documents import Document
from denota.pipeline.model import shipped_model
from denota.pipeline.pipeline import Pipeline
from denota.pipeline.recognize.crf import Crf, crf_for
from denota.pipeline.recognize.recognizer import SpanFinder


class Fixed:
    def __init__(self, *spans):
        self.spans = list(spans)

    def find(self, text, lang):
        return self.spans


def test_known_names_are_spotted_with_any_recogniser(tmp_path):
    kb = list_kb(tmp_path / "kb", "id,name,type\nz,Zorblatt Widgets,ORG\n")
    text = "Ana Okafor left Zorblatt Widgets today."
    assert links(Linker(kb, recognizer=Fixed()).link(text)) == {"Zorblatt Widgets": "z"}
    nested = Fixed(Span(16, 24), Span(4, 10), Span(0, 10, "PER"))
    assert links(Linker(kb, recognizer=nested).link(text)) == {
        "Ana Okafor": None,
        "Okafor": None,
        "Zorblatt Widgets": "z",
    }


def test_a_recognisers_type_probabilities_count_and_do_not_bind(world):
    def answer(probabilities):
        linker = Linker(recognizer=Fixed(Span(8, 14, probabilities=probabilities)))
        (mention,) = linker.link("We love Jordan a lot.").mentions
        return mention.type, mention.name

    assert answer({"PER": 0.95, "LOC": 0.05}) == ("PER", None)
    assert answer({"MISC": 0.45, "LOC": 0.4}) == ("LOC", "Jordan")
    for wrong in {"PER": 0.9, "LOC": 0.9}, {"GPE": 1}, {"PER": float("nan")}:
        with pytest.raises(DenotaError, match="probabilities"):
            answer(wrong)


def test_linking_reads_the_lexicon_of_the_recogniser_in_use(example_kb):
    own = Crf.load(crf_for("en").lang.recognizer_path)
    pipeline = Pipeline(example_kb, shipped_model("default"), SpanFinder(own))
    (outcome,) = pipeline.outcomes([pipeline.check(Document("He left Dallas."), "en")])
    assert outcome.batch.tokens.lexicon is own.lexicon is not crf_for("en").lexicon


def test_a_ranker_gets_the_text_and_the_features(example_kb):
    class Cyclists:
        def rank(self, batch, candidates):
            assert (batch.text(), len(candidates.features["prior"])) == (
                "Armstrong joined NASA in 1962",
                len(candidates),
            )
            return np.array([5.0 * title.startswith("lance") for title in batch.kb.titles(candidates.entity)])

    linker = Linker(example_kb.folder, ranker=Cyclists(), top_k=1, explain=True)
    assert linker.link("Armstrong joined NASA in 1962").mentions[0].candidates[0].entity == "Lance Armstrong"
