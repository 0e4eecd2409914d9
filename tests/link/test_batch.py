"""A document's answers do not depend on the documents that it is linked with."""

import gc
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, list_kb
from hypothesis import given, settings
from hypothesis import strategies as st

from denota import DenotaError, Document, Linker
from denota.pipeline.choose import span_features
from denota.pipeline.mentions import Detail
from denota.pipeline.pipeline import Pipeline
from denota.pipeline.recognize.crf import Crf, crf_for
from denota.support.batching import in_batches
from denota.text.normalize import name_key

CASES = list(
    map(json.loads, Path(__file__).with_name("texts.jsonl").read_text(encoding="utf-8").splitlines())
)
NAMESAKES = "id,name,description,born,died\n" + "".join(
    f"p{at},Ana Reis,{trade} in Dallas,{1800 + 15 * at},{1860 + 15 * at}\n"
    for at, trade in enumerate(["plumber", "painter", "judge"] * 4)
)


@pytest.fixture(scope="module")
def layered(example_kb, world, tmp_path_factory):
    people = list_kb(tmp_path_factory.mktemp("batch") / "people", NAMESAKES)
    return Linker([people, example_kb.folder, "gazetteer"], top_k=3)


@pytest.fixture(scope="module")
def documents():
    chance = random.Random(0)
    texts = [
        *(
            "Ana Reis, a painter, signed it in 1890.",
            "The judge Ana Reis spoke.",
            "Paris",
            "Texas",
            "no names",
        ),
        *("Armstrong joined NASA.", "Armstrong joined NASA.", "Zorblatt Quux", ""),
        *(EXAMPLES / "tour.txt").read_text(encoding="utf-8").split(". "),
    ]
    made = [Document(text, lang="en") for text in texts * 2]
    made += [Document(each["text"], lang=each["lang"]) for each in CASES]
    made += [Document("Paris and Costa", lang="en", spans=[(0, 5), (10, 15), (0, 15)])]
    for at, each in enumerate(made):
        made[at] = replace(
            each, near=chance.choice([None, None, "33,-96"]), extra=chance.choice([{}, {"year": 1950}])
        )
    chance.shuffle(made)
    return made


def test_every_feature_is_the_same_in_company(layered, documents):
    pipeline = Pipeline(layered.kb, layered.model)
    checked = [pipeline.check(each, "en") for each in documents if each.lang == "en" and each.spans is None]

    def tables(outcome):
        spans = span_features(outcome.batch, outcome.candidates, outcome.verdicts)
        return {**outcome.candidates.features, **{f"span {name}": values for name, values in spans.items()}}

    alone = [tables(outcome) for each in checked for outcome in pipeline.outcomes([each])]
    (together,) = map(tables, pipeline.outcomes(checked))
    assert not np.isnan(together["life_fit"]).all()
    for name, values in together.items():
        expected = np.concatenate([each[name] for each in alone])
        np.testing.assert_allclose(
            np.float64(values), np.float64(expected), rtol=1e-6, atol=1e-12, err_msg=name
        )


def test_answers_and_errors_are_those_that_each_has_alone(layered, documents):
    *linked, error, last = layered.link_batch([*documents, Document("In Paris.", near="Zzyxq"), documents[0]])
    assert [*linked, last] == [layered.link_unclustered(each) for each in (*documents, documents[0])]
    assert isinstance(error, DenotaError)


@pytest.mark.parametrize(("read_ahead", "read"), [(None, 1), (True, 962)])
def test_a_stream_is_read_ahead_only_if_asked(wiki, read_ahead, read):
    texts = iter(["NASA"] * 2000)
    next(wiki.pipe(texts, read_ahead=read_ahead))
    assert 2000 - len(list(texts)) == read


def test_batches_that_processes_share_grow_with_the_run_up_to_a_limit():
    assert set(map(len, in_batches(range(20_000), lambda _: 0))) == {1000}
    batches = list(in_batches(range(20_000), lambda _: 0, shared=True))
    sizes = [len(each) for each in batches[:-1]]
    assert [each for batch in batches for each in batch] == list(range(20_000))
    assert (sizes[0], sizes[-1], sizes) == (100, 1000, sorted(sizes))


def test_a_crash_in_a_stage_is_not_hidden(layered, monkeypatch):
    real = Pipeline.decide

    def decide(self, batch):
        if len(batch.sections) > 1:
            raise ZeroDivisionError
        return real(self, batch)

    monkeypatch.setattr(Pipeline, "decide", decide)
    with pytest.raises(ZeroDivisionError):
        layered.link_all([Document(f"She flew to {town}.", lang="en") for town in ("Oslo", "Dallas", "Lima")])


def test_explanations_are_those_that_each_has_alone(layered, documents):
    detail = Detail(explain=True)
    assert layered.link_batch(documents, detail) == [
        layered.link_unclustered(each, detail) for each in documents
    ]


def test_answers_do_not_depend_on_the_words_that_are_remembered(layered, documents):
    forgetful = Crf.load(crf_for("en").lang.recognizer_path)
    forgetful.tokenizer.words._size = forgetful._word_scores._size = 40
    linker = Linker(layered.stacks.names, recognizer=forgetful, top_k=3)
    assert list(map(linker.link_unclustered, documents)) == layered.link_batch(documents)


def test_names_looked_up_together_have_the_postings_that_each_has_alone(layered):
    kb, names = layered.kb, ["Paris", "Zzyxq", "Ana Reis", "Dallas", "Paris", "Armstrong", "Texas", "US"]
    for listed, alone in [
        (kb.spelled_each(names), map(kb.spelled, names)),
        (kb.named_each([*map(name_key, names)]), map(kb.named, map(name_key, names))),
    ]:
        together = [listed.postings[listed.name == at].tolist() for at in range(len(names))]
        assert together == [each.tolist() for each in alone]


def test_a_crowded_batch_is_split_and_answers_the_same(layered, documents, monkeypatch):
    whole, real, sizes = layered.link_batch(documents), Pipeline.decide, []

    def decide(self, batch):
        sizes.append((len(batch.sections), len(batch.named.postings)))
        return real(self, batch)

    monkeypatch.setattr("denota.pipeline.tables.batch._MOST_POSTINGS", 200)
    monkeypatch.setattr(Pipeline, "decide", decide)
    assert layered.link_batch(documents) == whole
    assert 0 < max(postings for sections, postings in sizes if sections > 1) <= 200


PIECES = [
    *(
        "Paris",
        "Texas",
        "Ana",
        "Reis",
        "ANA REIS",
        "Armstrong",
        "NASA",
        "St.",
        "Dr.",
        "Ltd.",
        "III",
        "Jr.",
        "Zorblatt",
        "OR",
    ),
    *(
        "the",
        "The",
        "of",
        "and",
        "in",
        "painter",
        "street",
        "34",
        "1890",
        "²",
        "é",
        "'s",
        "@ana",
        "#NewYork",
        "&amp;",
        "東京",
    ),
    *",,..-()\"':;&/|\t\n\r\u00ad\ud800",
    *" " * 25,
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.lists(
    st.sampled_from(PIECES), max_size=9
).map(" ".join)


@st.composite
def odd_documents(draw):
    text = draw(TEXTS)
    edges = st.tuples(st.integers(0, len(text)), st.integers(0, len(text))).map(sorted)
    spans = draw(st.none() | st.lists(edges, max_size=3))
    return Document(text, lang="en", spans=spans and [each for each in spans if each[0] < each[1]])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(odd_documents(), min_size=2, max_size=4))
def test_no_odd_text_fails_or_hears_its_neighbours(layered, odd):
    detail = Detail(top_k=2, explain=True)
    together = layered.link_batch(odd, detail)
    assert together == [layered.link_unclustered(each, detail) for each in odd]
    for document, (linked, _) in zip(odd, together, strict=True):
        if document.spans is not None:
            assert [(each.start, each.end) for each in linked.mentions] == [
                (each.start, each.end) for each in document.spans
            ]


@pytest.mark.parametrize("is_on", [True, False])
def test_the_collector_of_cycles_is_left_as_it_was(wiki, is_on):
    (gc.enable if is_on else gc.disable)()
    try:
        wiki.link("Armstrong joined NASA.")
        assert gc.isenabled() == is_on
    finally:
        gc.enable()
