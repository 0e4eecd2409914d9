from dataclasses import replace
from math import log

import pytest
from helpers import batch_of, meanings, wiki_kb

from denota import Document, Linker, Span
from denota.pipeline.pipeline import Pipeline
from denota.pipeline.presets import PRESETS, method_for
from denota.pipeline.tables import Lookup

TEXT = "Armstrong joined NASA in 1962"


def retrieved(kb, text, name, preset="default"):
    start = text.rindex(name)
    batch = batch_of(kb, Document(text, spans=[Span(start, start + len(name))]), settings=PRESETS[preset])
    found, asked = method_for(PRESETS[preset]).retrieve(batch), batch.total(batch.spans.is_asked)
    return {
        kb.id(entity): {source for source in Lookup if found.found[row, source]}
        for row, entity in enumerate(found.entity)
        if asked[found.query[row]]
    }


@pytest.mark.parametrize(
    ("text", "name", "entity", "source"),
    [
        ("Fitzgerald sang.", "Fitzgerald", "Ella Fitzgerald", Lookup.FOLDED),
        ("She left the US.", "US", "United States", Lookup.FOLDED),
        ("Two trumpets played.", "trumpets", "Trumpet", Lookup.VARIANT),
        ("Buzz E. Aldrin flew.", "Buzz E. Aldrin", "Buzz Aldrin", Lookup.SHORTER),
        ("He left Huoston.", "Huoston", "Houston", Lookup.NGRAMS),
        ("She lives in Paris, Tex.", "Paris", "Paris, Texas", Lookup.QUALIFIED),
        ("Louis Armstrong played. Then Louis left.", "Louis", "Louis Armstrong", Lookup.SPELLED),
    ],
)
def test_candidate_sources(example_kb, text, name, entity, source):
    assert source in retrieved(example_kb, text, name)[entity]


def test_acronyms(tmp_path):
    kb = wiki_kb(tmp_path, {"World Health Organization": "An agency.", "Banco de Portugal": "A bank."})
    assert meanings(kb, "who") == {"World Health Organization": 0}
    text = "Officials of the Banco de Portugal (BdP) met. The BdP agreed."
    assert Lookup.LONG_FORM in retrieved(kb, text, "BdP")["Banco de Portugal"]


def test_santos_adds_the_articles_with_similar_text(generated_kb):
    found = retrieved(
        generated_kb, "Xyz does songa songb songc songd songe songf songg songh.", "Xyz", "santos"
    )
    assert {name.split()[0] for name, sources in found.items() if Lookup.SIMILAR_TEXT in sources} == {"Ana"}


def test_top_k_lists_the_winner_and_its_runners_up(example_kb, wiki):
    mention = Linker(example_kb.folder, top_k=3).link(TEXT).mentions[0]
    assert {each.entity for each in mention.candidates} == {
        f"{name} Armstrong" for name in ("Neil", "Louis", "Lance")
    }
    chances = [each.probability for each in mention.candidates]
    assert (mention.candidates[0].entity, chances[0]) == (
        mention.entity,
        wiki.link(TEXT).mentions[0].confidence,
    )
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1.002


def test_a_link_under_the_minimum_becomes_a_nil(example_kb, wiki):
    confidence = wiki.link(TEXT).mentions[0].confidence
    assert (
        Linker(example_kb.folder, min_confidence=confidence).link(TEXT).mentions[0].entity == "Neil Armstrong"
    )
    refused = Linker(example_kb.folder, min_confidence=confidence + 0.001).link(TEXT).mentions[0]
    assert (refused.entity, refused.cluster[:3], refused.url) == (None, "NIL", None)
    assert refused.confidence <= 1.001 - confidence


def test_reasons_add_up_to_the_winners_real_lead(example_kb):
    linker = Linker(example_kb.folder, explain=True)
    why = linker.link(TEXT).mentions[0].explanation
    outcome = Pipeline(example_kb, linker.model).decide(batch_of(example_kb, Document(TEXT)))
    *_, second, first = sorted(outcome.scores[outcome.candidates.query == 0])
    assert sum(reason.weight for reason in why.reasons) == pytest.approx(first - second, abs=0.05)
    assert "Neil Armstrong rather than L" in why.summary
    assert why.reasons[0].evidence in ("text", "coherence")
    assert " against " in why.reasons[0].detail


def test_nils_are_explained_too(example_kb):
    unknown, outside = Linker(example_kb.folder, explain=True).link("Jane Okafor met Miles Davis.").mentions
    assert "nothing with this name" in unknown.explanation.summary
    assert "no entry" in outside.explanation.summary


def test_a_name_that_was_found_is_not_linked_under_a_third_but_a_given_span_is(wiki):
    def always(stage, probability):
        return replace(stage, slope=0.0, offset=log(probability / (1 - probability)))

    own = wiki.model
    model = replace(
        own, right=always(own.right, 0.3), nil=always(own.nil, 0.1), spans=always(own.spans, 0.999)
    )
    doubtful, text = Linker(wiki.stacks.names, model=model, explain=True), "She joined NASA."
    (found,), (given,) = (doubtful.link(text, spans=spans).mentions for spans in (None, [(11, 15)]))
    assert (found.entity, [each.entity for each in found.candidates]) == (None, ["NASA"])
    assert found.cluster
    assert "too unsure to link" in found.explanation.summary
    assert (given.entity, given.confidence) == ("NASA", 0.3)
