"""Spans are proposed with probabilities, and chosen with the linker's evidence."""

from itertools import combinations, product

import numpy as np
import pytest
from helpers import batch_of, links, list_kb
from hypothesis import given, settings
from hypothesis import strategies as st

from denota import Document, Linker, Span
from denota.pipeline.choose import best_apart
from denota.pipeline.recognize.crf import crf_for
from denota.pipeline.recognize.recognizer import SpanFinder
from denota.pipeline.recognize.weights import TAGS
from denota.pipeline.tables import Offer, Texts
from denota.train.crf_examples import tagged_sentences


def proposals(linker, text, lang="en"):
    """Each one's offers, by its text."""
    finder = SpanFinder()
    checked = [finder.check(linker.kb, Document(text), lang)]
    spans = finder.propose(linker.kb, finder.tokenize(checked), checked)
    return {
        text[start:end]: offers
        for start, end, offers in zip(spans.start, spans.end, spans.offers, strict=True)
    }


def test_a_spans_probability_is_that_of_the_tag_sequences_that_have_it():
    crf = crf_for("en")
    document = Document("Orange Jordan Group")
    tagging, (sentence,) = (
        crf.tag(crf.tokenizer(Texts.of([document]))),
        tagged_sentences([document], crf.tokenizer),
    )
    by_token = np.split(sentence.features[:, None], sentence.counts.cumsum()[:-1])
    own, step = (
        crf.weights.alone(np.vstack(list(map(crf.weights.scores, by_token)))),
        np.exp(crf.weights.transitions),
    )
    weights = {
        (TAGS[a], TAGS[b], TAGS[c]): own[0, a] * step[a, b] * own[1, b] * step[b, c] * own[2, c]
        for a, b, c in product(range(len(TAGS)), repeat=3)
    }
    total = sum(weights.values())
    paths = {tags: weight / total for tags, weight in weights.items()}
    for first, last in (0, 0), (0, 1), (1, 2), (0, 2):
        roles = "U" if first == last else "B" + "I" * (last - first - 1) + "L"
        exact = sum(
            chance
            for tags, chance in paths.items()
            if "".join(tag[0] for tag in tags[first : last + 1]) == roles
            and len({tag[2:] for tag in tags[first : last + 1]}) == 1
        )
        (found,), _ = tagging.weigh(np.array([first]), np.array([last]))
        assert found == pytest.approx(exact, abs=0.06)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 4), st.integers(-3, 9)), max_size=7))
def test_the_chosen_spans_are_the_best_that_do_not_overlap(spans):
    edges = np.array([(start, start + length) for start, length, _ in spans]).reshape(-1, 2)
    gains = np.array([gain for *_, gain in spans], float)

    def are_apart(rows):
        return all(edges[a, 1] <= edges[b, 0] or edges[b, 1] <= edges[a, 0] for a, b in combinations(rows, 2))

    subsets = (rows for size in range(len(spans) + 1) for rows in combinations(range(len(spans)), size))
    chosen = best_apart(*edges.T, gains).nonzero()[0]
    assert are_apart(chosen)
    assert gains[chosen].sum() == max(gains[list(rows)].sum() for rows in subsets if are_apart(rows))


@pytest.mark.parametrize(
    ("text", "span", "offer"),
    [
        ("They sailed to Trinidad and Tobago.", "Trinidad and Tobago", Offer.KNOWN),
        ("She was born in Bend, OR and stayed.", "OR", Offer.KNOWN),
        ("Okafor, Helen", "Okafor, Helen", Offer.INVERTED),
        ("We met Ana (Nita) Zorblatt there.", "Ana (Nita) Zorblatt", Offer.JOINED | Offer.FIRST_GUESS),
        (
            "It was sold to Zorblatt (Chile) Co., Ltd. in May.",
            "Zorblatt (Chile) Co., Ltd.",
            Offer.JOINED | Offer.FIRST_GUESS,
        ),
        ("Ana Zorblatt spoke first. Later Zorblatt left.", "Zorblatt", Offer.REPEATED),
    ],
)
def test_rules_propose(world, text, span, offer):
    assert proposals(world, text)[span] & offer


@pytest.mark.parametrize(
    "text", ["Ask @Madrid about it.", "See /srv/London/Paris.txt now.", "Mail Paris@Texas.org today."]
)
def test_an_address_is_never_proposed(world, text):
    assert not {"Madrid", "London", "Paris", "Texas"} & {
        word for name in proposals(world, text) for word in name.split()
    }
    assert not any(links(world.link(text)).values())


def test_rival_spans_are_no_evidence_for_each_other(world):
    batch = batch_of(world.kb, Document("Curitiba-Londrina e Maringá", lang="pt"))
    spans = batch.spans
    for one, other in product(range(len(spans)), repeat=2):
        overlap = spans.start[one] < spans.end[other] and spans.start[other] < spans.end[one]
        assert batch.voices[spans.query[one], spans.query[other]] == (0 if overlap else spans.presence[other])
    assert len(batch.queries) > 3


def test_confidence_covers_the_span(tmp_path):
    linker, text = (
        Linker(list_kb(tmp_path / "kb", "id,name\nb,Buy Photo\n")),
        "Share\nBuy Photo\nThe council met.",
    )
    (given_span,) = linker.link(text, spans=[Span(6, 15)]).mentions
    found = [each.confidence for each in linker.link(text).mentions if each.text == "Buy Photo"]
    assert max(found, default=0) < given_span.confidence


def test_a_region_stated_for_one_mention_is_only_evidence_for_another(world):
    text = "Paris, Texas voted. Paris will get a bridge."
    queries = batch_of(world.kb, Document(text, spans=[Span(0, 5), Span(20, 25)])).queries
    paris = queries.where(queries.text == "Paris")
    assert (paris.region.tolist(), paris.region_elsewhere.tolist()) == (["Texas", ""], ["", "Texas"])
    assert [each.region for each in world.link(text).mentions if each.text == "Paris"] == ["Texas", "Texas"]


def test_a_name_is_looked_up_in_its_region_before_any_cut(world):
    """Mexico has over a hundred places of this name, so the smallest would miss the cut."""
    kb, text = world.kb, "San José, {}"
    smallest = [kb.entity(row) for row in kb.named("sanjose")[100:, 0].tolist()]
    town = next(each for each in reversed(smallest) if each.region and each.population)
    (mention,) = (
        Linker("gazetteer", top_k=300).link(text.format(town.region), lang="es", spans=[Span(0, 8)]).mentions
    )
    assert town.id in [each.entity for each in mention.candidates]


def test_a_linked_mention_has_its_entitys_type(tmp_path):
    linker = Linker(list_kb(tmp_path / "kb", "id,name,type\nm,Morgan Stanley,ORG\nt,Zorbia,LOC\n"))
    document = linker.link("Morgan Stanley said that Zorbia had voted against the plan.")
    assert [(each.entity, each.type) for each in document.mentions] == [("m", "ORG"), ("t", "LOC")]


@pytest.mark.parametrize("text", ["Greetings from #BuenosAires!", "Flooding again in #NewOrleans today"])
def test_a_hashtags_words_are_read_apart(world, text):
    (mention,) = [each for each in world.link(text, lang="en").mentions if each.entity]
    assert mention.text == mention.name.replace(" ", "")


def test_a_name_that_wraps_is_as_sure_as_on_one_line(world):
    text = "The tender was won last year by the Western Union\nTelegraph Company, which had bid twice before."
    wrapped, whole = (world.link(each, lang="en").mentions for each in (text, text.replace("\n", " ")))
    assert [each.text for each in wrapped] == ["Western Union\nTelegraph Company"]
    assert wrapped[0].confidence == whole[0].confidence


def test_letters_after_a_person_are_no_state(world):
    assert not any(each.entity for each in world.link("Helen Marsh, MD, saw the patient twice.").mentions)
    assert world.link("She lives in Bethesda, MD, with her son.").mentions[1].name == "Maryland"
