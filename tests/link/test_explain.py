"""Reasons in plain words. Which ones a model weighs most may change, so the facts are tested one by one."""

import re
from dataclasses import replace
from functools import partial
from math import inf
from unittest.mock import patch

import numpy as np
import pytest

from denota import Document, Linker, Span
from denota.documents import Mention
from denota.pipeline import validate
from denota.pipeline.explain.contest import Contest
from denota.pipeline.explain.doubts import DOUBTS
from denota.pipeline.explain.evidence import Evidence
from denota.pipeline.explain.explainer import SUPPORTS, Explainer, weightiest
from denota.pipeline.explain.wording import about
from denota.pipeline.features.group import Ground
from denota.pipeline.pipeline import Pipeline
from denota.pipeline.registry import GROUPS

TEXT = "Armstrong played jazz on his trumpet in New Orleans. Jane Okafor drove from Dallas to Paris, Texas."


def contest_of(linker, marked, label):
    """For the first of the names in braces, with this candidate as the winner and no rival."""
    spans = [
        Span(found.start() - 2 * count, found.end() - 2 * count - 2)
        for count, found in enumerate(re.finditer("{.*?}", marked))
    ]
    document = Document(re.sub("[{}]", "", marked), lang="en", spans=spans)
    pipeline = Pipeline(linker.kb, linker.model)
    with patch("denota.pipeline.draft._ALWAYS_KEPT", 100):  # so that a loser can be asked about
        (outcome,) = pipeline.outcomes([pipeline.check(document, "en")])
    query = outcome.batch.spans.query[outcome.batch.spans.given == 0]
    rows = (
        row
        for row in (outcome.candidates.query == query).nonzero()[0]
        if linker.kb.entity(outcome.candidates.entity[row]).label == label
    )
    outcome.verdicts.winner[query] = row = max(rows, key=outcome.scores.__getitem__)
    evidence = Evidence(outcome, query, partial(entities_of, linker))
    return Contest(evidence, evidence.contenders[row], None)


def entities_of(linker, rows):
    return {row: linker.kb.entity(row) for row in rows}


def facts(linker, marked, label, statements=SUPPORTS):
    contest = contest_of(linker, marked, label)
    return "\n".join(filter(None, (statement(contest) for statement in statements)))


def test_shared_words_and_links_are_those_of_that_very_article(wiki):
    text = "{Armstrong} played jazz on a trumpet in {New Orleans}."
    louis, lance = (facts(wiki, text, f"{name} Armstrong") for name in ("Louis", "Lance"))
    assert re.search("Its article shares the words .*“jazz”", louis)
    assert "Its article links to New Orleans" in louis
    assert "jazz" not in lance
    assert "New Orleans" not in lance
    assert "“Armstrong”, " not in louis


def test_a_region_counts_only_for_what_lies_in_it(world):
    text = "They left {Paris}, {Texas} for {Dallas}."
    texan = facts(world, text, "Paris, Texas, United States")
    assert "The text names Texas right after it" in texan
    assert "The text also names Dallas, 150 km away" in texan
    assert "largest" not in texan
    french = "Paris, Île-de-France, France"
    far = facts(world, "They left {Paris} for {Dallas}.", french)
    assert "by far the largest city of this name" in far
    assert "It is the capital of its country" in far
    assert "Dallas" not in far


@pytest.mark.parametrize(
    ("text", "label", "fact"),
    [
        ("{Satchmo} sang.", "Louis Armstrong", "“Satchmo” is another name for it"),
        ("{Fitzgerald} sang.", "Ella Fitzgerald", "“Fitzgerald” is part of its name"),
        ("He left {Huoston}.", "Houston", "“Huoston” is spelt much like one of its names"),
        ("{Buzz Aldrin} flew.", "Buzz Aldrin", "Nothing else in the knowledge base has just this name"),
    ],
)
def test_how_the_name_leads_to_the_entity(wiki, text, label, fact):
    assert fact in facts(wiki, text, label)


def test_a_region_stated_for_another_mention_is_told_as_that(world):
    found = facts(world, "{Paris} has a fair. It is held in {Paris}, {Texas}.", "Paris, Texas, United States")
    assert "Elsewhere the text names Texas right after the same name" in found
    assert "right after it" not in found


def test_doubts_name_what_the_text_says_against_the_match(wiki, world):
    private = facts(wiki, "{Neil Armstrong}, 34, a plumber, was fined.", "Neil Armstrong", DOUBTS)
    assert "“plumber” of this person, which is no main word of the closest match's article" in private
    assert "an age, 34," in private
    famous = "The astronaut {Neil Armstrong} spoke."
    assert "“astronaut” of this person" in facts(wiki, famous, "Neil Armstrong")
    assert "astronaut" not in facts(wiki, famous, "Neil Armstrong", DOUBTS)
    elsewhere = facts(world, "A fire broke out in {Paris}, {Texas}.", "Paris, Île-de-France, France", DOUBTS)
    assert "The text names Texas right after it, and the closest match does not lie there" in elsewhere


def test_a_short_name_is_explained_by_the_full_one(example_kb):
    text = "Louis Armstrong played. Then Armstrong left."
    spans = [Span(0, 15, "PER"), Span(29, 38, "PER")]
    full, short = Linker(example_kb.folder, explain=True).link(text, spans=spans).mentions
    assert short.explanation.because[0] == "It is taken as short for “Louis Armstrong”, also in the text"
    assert short.explanation.because[1:] == full.explanation.because[:2]


@pytest.mark.parametrize(("span", "is_told"), [(0.45, True), (0.99, False)])
def test_a_doubtful_span_is_told(wiki, span, is_told):
    outcome = contest_of(wiki, "{Buzz Aldrin} flew to the Moon.", "Buzz Aldrin").outcome
    doubted = replace(outcome, span_probability=np.where(outcome.batch.spans.is_asked, span, np.nan))
    (why,) = Explainer(doubted, np.array([0]), partial(entities_of, wiki)).explain(
        np.array([True]), np.array([False])
    )
    assert ("It is not sure that just these words are a name" in why.because) == is_told
    assert why.summary.startswith("This may be") == is_told


def test_reasons_follow_the_models_weights_and_must_be_true(wiki):
    contest = contest_of(wiki, "{Buzz Aldrin} flew.", "Buzz Aldrin")
    weights = {"light": 0.6, None: 9, "heavy": 1, "against": -1, "unknown to the model": 0}
    statements = [lambda _, words=words: words for words in weights]
    assert weightiest(contest, statements, [*weights.values()]) == ["heavy", "light"]
    assert weightiest(contest, statements, [*weights.values()], -inf) == [
        "heavy",
        "light",
        "unknown to the model",
    ]


def test_every_ground_has_features_and_words():
    declared = {ground for group in GROUPS.values() for ground in group.declared} | set(validate.FEATURES)
    worded = {*SUPPORTS.values(), *(ground for own in DOUBTS.values() for ground in own)}
    assert declared == worded | {Ground.NONE} == set(Ground)


@pytest.mark.parametrize("preset", ["default", "santos", "websail"])
def test_every_answer_is_told_in_plain_words(generated_kb, preset):
    text = "Ana Silva and Jones did songa and songb with Bruno Weber. Jane Okafor did not."
    mentions = Linker(generated_kb.folder, preset=preset, explain=True).link(text, lang="en").mentions
    assert any(mention.entity for mention in mentions)
    for mention in mentions:
        why = mention.explanation
        assert (mention.entity is not None) <= len(why.because) <= 3
        assert not re.search(r"\d\.\d|score|ranker|candidate|_", " ".join([why.summary, *why.because]))
        assert not any(re.search(r": (.+) against \1$", reason.detail) for reason in why.reasons)
        assert Mention.from_dict(mention.to_dict()) == mention


def test_a_stored_explanation_without_plain_reasons_still_opens(example_kb):
    stored = Linker(example_kb.folder, explain=True).link(TEXT).mentions[0].to_dict()
    del stored["explanation"]["because"]
    assert Mention.from_dict(stored).explanation.because == ()


def test_no_reason_is_made_up_for_a_users_own_ranker(example_kb):
    class Cyclists:
        def rank(self, batch, candidates):
            titles = batch.kb.titles(candidates.entity)
            return 9.0 * np.array([title == "lance armstrong" for title in titles])

    linker = Linker(example_kb.folder, ranker=Cyclists(), explain=True)
    mention = linker.link("Armstrong won the Tour de France.").mentions[0]
    assert (mention.entity, mention.explanation.because[0]) == (
        "Lance Armstrong",
        "Your own ranker put it first",
    )


def test_numbers_are_rounded_as_a_newspaper_would():
    assert [about(number) for number in (0.2, 147.3, 25_171, 996_000, 2_138_551, 1.41e9)] == [
        "1",
        "150",
        "25,000",
        "1 million",
        "2.1 million",
        "1.4 billion",
    ]


def test_a_link_has_a_reason_though_nothing_sets_it_apart(world):
    text = "A fire broke out in North Richmond, and crews from Richmond came."
    links = [each for each in Linker(explain=True).link(text).mentions if each.entity]
    assert [bool(each.explanation.because) for each in links] == [True, True]
