"""A document's answers do not depend on the documents that it is linked with."""

import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, list_kb

from denota import DenotaError, Document, Linker
from denota.pipeline import batch
from denota.pipeline.features.spans import span_features
from denota.pipeline.passages import passages_of
from denota.pipeline.pipeline import Pipeline
from denota.pipeline.recognize.reader import Reader
from denota.pipeline.tables import Passage
from denota.run.texts import in_batches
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
    pipeline = Pipeline(Reader(layered.kb), layered.model)
    passages = [
        passage
        for each in documents
        if each.lang == "en"
        for passage in passages_of(pipeline.reader.read(each), "all")
    ]

    def tables(passage):
        outcome = pipeline.link_passage(passage)
        spans = span_features(passage, outcome.shortlist.candidates, outcome.validation, outcome.verdicts)
        return {**outcome.shortlist.table, **{f"span {name}": values for name, values in spans.items()}}

    alone, together = list(map(tables, passages)), tables(Passage([each.only for each in passages]))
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


@pytest.mark.parametrize(("read_ahead", "read"), [(None, 1), (True, 20)])
def test_a_stream_is_read_ahead_only_if_asked(wiki, read_ahead, read):
    texts = iter(["NASA"] * 100)
    next(wiki.pipe(texts, read_ahead=read_ahead))
    assert 100 - len(list(texts)) == read


def test_batches_grow_with_the_run_up_to_a_limit():
    batches = list(in_batches(range(5000), lambda _: 0))
    sizes = [len(each) for each in batches[:-1]]
    assert [each for batch in batches for each in batch] == list(range(5000))
    assert (sizes[0], sizes[-1], sizes) == (20, 200, sorted(sizes))


def test_a_failure_in_a_shared_stage_is_only_its_own_documents(layered, monkeypatch):
    real = Pipeline.link_passage

    def link_passage(self, passage):
        if any(query.text == "Dallas" for query in passage.queries):
            raise ZeroDivisionError
        return real(self, passage)

    monkeypatch.setattr(Pipeline, "link_passage", link_passage)
    results = layered.link_batch(
        [Document(f"She flew to {town}.", lang="en") for town in ("Oslo", "Dallas", "Lima")]
    )
    assert [isinstance(each, ZeroDivisionError) for each in results] == [False, True, False]


def test_names_looked_up_together_have_the_postings_that_each_has_alone(layered):
    kb, names = layered.kb, ["Paris", "Zzyxq", "Ana Reis", "Dallas", "Paris", "Armstrong", "Texas", "US"]
    for listed, alone in [
        (kb.spelled_each(names), map(kb.spelled, names)),
        (kb.named_each([*map(name_key, names)]), map(kb.named, map(name_key, names))),
    ]:
        together = [listed.postings[listed.name == at].tolist() for at in range(len(names))]
        assert together == [each.tolist() for each in alone]


def test_a_crowded_passage_is_split_and_answers_the_same(layered, documents, monkeypatch):
    whole, real, sizes = layered.link_batch(documents), Pipeline.link_passage, []

    def link_passage(self, passage):
        sizes.append((len(passage.stretches), len(passage.named.postings)))
        return real(self, passage)

    monkeypatch.setattr(batch, "_PASSAGE_POSTINGS", 200)
    monkeypatch.setattr(Pipeline, "link_passage", link_passage)
    assert layered.link_batch(documents) == whole
    assert 0 < max(postings for stretches, postings in sizes if stretches > 1) <= 200
